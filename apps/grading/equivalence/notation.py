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
# The dollars of "$5 or $6" and of "$HOME/$USER" enclose no formula.
MATHS = re.compile(
    r"\$\$([^$]+)\$\$|\$(?! )([^$]+)(?<! )\$(?!\w)|\\\((.{1,1000}?)\\\)|\\\[(.{1,1000}?)\\\]"
)
_COMMAND = re.compile(r"\\([A-Za-z]+|[{}])")
_SYMBOLS = {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "pm": "±"}
_SYMBOLS |= {"infty": "∞", "cup": "∪", "cap": "∩", "lambda": "λ", "{": "{", "}": "}"}
_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{,\}", ","),
        (r"\\(?:left|right)", ""),
        (r"\\[,;! ]|~", " "),
        (r"(?<=[A-Za-z)])_\{(\d+)\}", r"_(\1)"),
        (r"\^\{(\d?[-+])\}", r"^\1"),
        (r"(?<=\d)(?<!_\d)(?=\\(?:text|mathrm)\{)", " "),
        (r"\\(?:text|textbf|mathrm|mathbf|ce|boxed)\{([^{}]*)\}", r"\1"),
        (r"\^\{?\\circ\}?", "°"),
        (r"\^\{(-?\w)\}|\^\{(-?\d+)\}", r"^\1\2"),
        (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}(?!\s*[a-z(\\])", r" \1/\2"),
        (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
        (r"\\(?:cdot|times)", "*"),
        (r"\\div", "/"),
        (r"\\(?=%|pi|sqrt|sin|cos|tan|ln|log|exp)", ""),
        (r"(?<!\\)\{", "("),
        (r"(?<!\\)\}", ")"),
    )
]


def plain(text: str) -> str:
    """One Unicode form, one kind of quote, dash and space. `10²` stays apart from `102`."""
    text = _RAISED.sub(lambda raised: f"^{raised[0]}", _VULGAR.sub(" ", text.translate(_SIGNS)))
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())


def without_latex(text: str) -> str:
    """Simple LaTeX, as a card or a tutor writes it, in the notation that a learner types."""
    bare = MATHS.sub(lambda maths: "".join(maths.groups("")), text)
    if bare == text and "\\" not in text:
        return text
    for pattern, replacement in _LATEX:
        bare = pattern.sub(replacement, bare)
    return " ".join(_COMMAND.sub(_symbol, bare).split())


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return _SYMBOLS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name}")
    except KeyError:
        return command[0]
