"""Recognise a cell that defines a question, and so holds its answer."""

import re

_KEYWORDS = ({"hint", "explanation"}, {"right", "wrong"})


def defines_question(source: str) -> bool:
    """Whether code passes the keywords of a question, under whatever name that was imported.

    The text is searched, not parsed: a cell with a magic or a syntax error holds its answer too.
    """
    passed = set(re.findall(r"[(,\n]\s*(\w+)\s*=(?!=)", source))
    return any(keywords <= passed for keywords in _KEYWORDS)
