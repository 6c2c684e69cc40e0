"""LaTeX as MathML, which browsers typeset themselves."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

# What Jupyter's MathJax reads, in the spelling that latex2mathml knows.
_SPELLINGS = {
    r"\\(begin|end)\{(?:aligned|align|split|eqnarray)\*?\}": r"\\\1{align*}",
    r"\\(begin|end)\{gather(?:ed)?\*?\}": r"\\\1{matrix}",
    r"\\(?:begin|end)\{equation\*?\}": "",
    r"\\arg\b": r"\\operatorname{arg}",
    r"(?<=\d)\{,\}(?=\d)": r"\\text{,}",
}


def typeset(latex: str, *, block: bool) -> str:
    """The formula as HTML. One that cannot be read stays as it was typed, and is marked."""
    spelt = latex
    for pattern, known in _SPELLINGS.items():
        spelt = re.sub(pattern, known, spelt)
    try:
        math = convert_to_element(spelt, display="block" if block else "inline")
    except Exception:  # it has a class for each kind of mistake, and no common one
        math = None
    if math is None or any(re.match(r"\\[a-zA-Z]|&$", part.text or "") for part in math.iter("mi")):
        return f'<code class="not-typeset">{html.escape(latex)}</code>'
    for part in math.iter():
        part.text = html.unescape(part.text or "")
        if part.tag == "mover" and part[-1].text in ("&#x0005E;", "^"):
            part[-1].text = "\N{COMBINING CIRCUMFLEX ACCENT}"  # a hat that sits on its letter
            part.set("accent", "true")
        if part.tag == "mo" and part.text.isalpha() and len(part.text) > 1:  # Var, min
            part.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
        if part.tag == "mo" and part.text in ("|", "‖", "/"):
            part.attrib |= {"lspace": "0.05em", "rspace": "0.05em"}
    markup = tostring(math, encoding="unicode", short_empty_elements=False)
    return f'<span class="formula{" wide" * block}">{markup}</span>'
