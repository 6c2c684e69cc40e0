"""What every kind of exercise offers, and how its feedback is shown."""

from dataclasses import dataclass, field
from typing import Any

from companion._text import as_html

CATALOG: dict[str, "Exercise"] = {}
RIGHT, WRONG, NEUTRAL = "#00875f", "#cc4400", "#888888"


def note(verdict: str, text: str, colour: str) -> str:
    """A boxed remark in the reader's own text colour, so that it suits light and dark themes."""
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em; margin: 0.3em 0"
    lines = as_html(text).replace("\n", "<br>")
    return f'<div style="{style}"><strong>{verdict}</strong> {lines}</div>'


@dataclass(frozen=True, repr=False)
class Feedback:
    """Whether an answer is `correct`, and a `message` that says why."""

    correct: bool
    message: str
    _attempted: bool = field(default=True, compare=False)

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{self._verdict[0]} {self.message}"

    def _repr_html_(self) -> str:
        verdict, colour = self._verdict
        return note(verdict, self.message, colour)

    @property
    def _verdict(self) -> tuple[str, str]:
        if self.correct:
            return "Correct.", RIGHT
        return ("Not yet.", WRONG) if self._attempted else ("Your turn.", NEUTRAL)


def unanswered(message: str) -> Feedback:
    """The feedback on a cell that the student has not touched."""
    return Feedback(False, message, _attempted=False)


class Markdown(str):
    """A string that a notebook shows as Markdown."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        shown = f"{self}\n\n*A cell shows its last line. Put the `#` back to check your answer.*"
        # The mark lets the static site leave out a solution that someone had on screen.
        return {"text/markdown": shown}, {"companion": {"solution": True}}


class Exercise:
    """One question. `answer` is a value that `check` accepts."""

    def __init__(
        self, name: str, answer: Any, mistakes: dict[str, Any], hint: str, explanation: str
    ) -> None:
        if name in CATALOG:
            raise ValueError(f"There is already an exercise named {name!r}. Choose another name.")
        self.answer = answer
        self._name, self._hint, self._explanation = name, hint, explanation
        self._mistakes = mistakes  # message -> an answer that earns it
        CATALOG[name] = self

    def check(self, answer: Any = ..., *more: Any) -> Feedback:
        """Say whether the answer is right and, if it is not, what went wrong."""
        return self._judge((answer, *more) if more else answer)

    def hint(self) -> str:
        """A nudge that does not give the answer away."""
        return Markdown(f"**Hint.** {self._hint}")

    def solution(self) -> str:
        """The worked solution."""
        return Markdown(f"**Solution.** {self._explanation}")

    def __repr__(self) -> str:
        return f"exercises.{self._name} has .check(answer), .hint() and .solution()."

    def _judge(self, answer: Any) -> Feedback:
        raise NotImplementedError


def is_blank(answer: Any) -> bool:
    """Is this what an untouched cell passes?"""
    if isinstance(answer, str):
        return answer.strip() in ("", "...")
    return answer is None or answer is ...
