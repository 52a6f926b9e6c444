"""The many ways to type the same mathematics, reduced to one."""

import re
import unicodedata

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("’‘‚‛´`ʼ′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"º": "°", "˚": "°"}
)
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")
_DELIMITED = re.compile(r"\$\$?([^$]+)\$\$?|\\[(\[](.+)\\[)\]]")
_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{,\}", ","),
        (r"\\(?:left|right)", ""),
        (r"\\[,;! ]|~", " "),
        (r"\\(?:text|mathrm)\{([^{}]*)\}", r" \1"),
        (r"\^\{?\\circ\}?", "°"),
        (r"\^\{(-?\w)\}|\^\{(-?\d+)\}", r"^\1\2"),
        (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}(?!\s*[a-z(\\])", r" \1/\2"),
        (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
        (r"\\(?:cdot|times)", "*"),
        (r"\\div", "/"),
        (r"\\(?=%|pi|sqrt|sin|cos|tan|ln|log|exp)", ""),
        (r"\{", "("),
        (r"\}", ")"),
    )
]


def plain(text: str) -> str:
    """One Unicode form, one kind of quote, dash and space. `10²` stays apart from `102`."""
    text = _RAISED.sub(lambda raised: f"^{raised[0]}", _VULGAR.sub(" ", text.translate(_SIGNS)))
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())


def without_latex(text: str) -> str:
    """Simple LaTeX, as a card or a tutor writes it, in the notation that a learner types."""
    bare = _DELIMITED.sub(lambda maths: maths[1] or maths[2], text)
    if bare == text and "\\" not in text:
        return text
    for pattern, replacement in _LATEX:
        bare = pattern.sub(replacement, bare)
    return " ".join(bare.split())
