"""Finds code and formulas before Markdown is parsed, by the rules of static/markdown/scan.js."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_FORMULA_LENGTH = 4000

_OPENING = re.compile(
    r"""^[ \t>]*(?:(?:[-*+]|\d+[.)])[ ]+)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*$
    | (?P<ticks>`+)
    | \\begin\{(?P<environment>[a-zA-Z]+\*?)\}
    | (?P<command>\\(?:ce|pu|boxed)\{)
    | (?P<delimiter>\$\$?|\\[(\[])
    | \\[^\n] | \]\([^\s()]{1,2000}\) | https?://[!-~]+  # an escape or an address opens nothing
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSING = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_NEW_BLOCK = r"\n[ \t]*(?:\n|[-*+>#|]+ |\d+[.)] |```|~~~)"
_NEW_PARAGRAPH = r"\n[ \t]*(?:\n|```|~~~)"
_NEW_FENCE = r"\n[ \t]*(?:```|~~~)"
_LETTER = r"[^\W\d_]"


class Piece(NamedTuple):
    kind: str  # code, inline or display
    start: int
    end: int
    content: str


def scan(text: str) -> Iterator[Piece]:
    position = 0
    while match := _OPENING.search(text, position):
        position = match.end()
        if fence := match["fence"]:
            closing = re.compile(rf"\n[ \t>]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE)
            position = end.end() if (end := closing.search(text, position)) else len(text)
        elif match.lastgroup and (piece := (_code if match["ticks"] else _formula)(text, match)):
            position = piece.end
            yield piece


def _code(text: str, opening: re.Match[str]) -> Piece | None:
    span = re.compile(rf"([^\n]{{0,2000}}?[^`\n]){opening[0]}(?!`)").match(text, opening.end())
    if not span:
        return None
    return Piece("code", opening.start(), span.end(), re.sub(r"^ (.+) $", r"\1", span[1]))


def _formula(text: str, opening: re.Match[str]) -> Piece | None:
    opener, (start, body) = opening[0], opening.span()
    before = text[max(0, start - 40) : start]
    if environment := opening["environment"]:
        closer, nested = rf"\end{{{environment}}}", opener
    else:
        closer, nested = ("}", "{") if opening["command"] else (_CLOSING[opener], "")
    inside = _up_to(closer, nested, text[body : body + MAX_FORMULA_LENGTH])
    end = body + len(inside) + len(closer)
    display = bool(environment) or opener in ("$$", r"\[")
    starts_line = re.search(r"(?:^|\n)[ \t>]*\Z", before)
    boundary = _NEW_BLOCK if not display else _NEW_FENCE if starts_line else _NEW_PARAGRAPH
    if not inside.strip() or re.search(boundary, inside):
        return None
    if opener == "$" and not _is_formula(inside, before, text[end : end + 1]):
        return None
    content = text[start:end] if nested else inside
    if re.search(r"(?:^|\n) *>[^\n]*\Z", before):  # in a quotation
        content = re.sub(r"\n[ \t]*>[ >]*", "\n", content)
    return Piece("display" if display else "inline", start, end, content)


def _up_to(closer: str, nested: str, text: str) -> str:
    """Skips escapes, and pairs that `nested` opens. Empty if the closer is missing."""
    if closer not in text:
        return ""
    depth = 0
    for found in re.finditer("|".join([*map(re.escape, {closer, nested} - {""}), r"\\."]), text):
        if found[0] == closer and not depth:
            return text[: found.start()]
        depth += (found[0] == nested) - (found[0] == closer)
    return ""


def _has_prose(tex: str) -> bool:
    bare = re.sub(r"\\[a-zA-Z]+(?:\{[^{}]*\}?)?", "#", tex)
    return bool(re.search(rf"{_LETTER}{{2}}[,.;:]? +{_LETTER}{{2}}|[\u3000-\u9fff]", bare))


def _is_formula(inside: str, before: str, following: str) -> bool:
    """A dollar sign is also money and a variable in a shell."""
    tex = inside.strip()

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, tex))

    space_first, space_last = inside[0].isspace(), inside[-1].isspace()
    opens_another = bool(re.match(r"[\w{(]", following, re.ASCII))
    if "`" in inside or (space_last and opens_another):
        return False
    if has(r"\\[a-zA-Z%,;{]|^[_^]|[_^]\{"):
        return True
    has_operator = has(r"[-+*/=<>^_(|×÷·≤≥≠]")
    after_amount = bool(re.search(r"\d ?\Z", before))
    if (
        has(r"""^[),;:?!"']|^\.(?!\d)|[("]$|\n""")
        or following.isdigit()
        or (opens_another and has(r"[-+*/=:,.;_]$|[a-zA-Z]{3}"))
        or (after_amount and (has(r"^[-+*/=|–]") or _has_prose(tex)))
    ):
        return False
    if not space_first and not space_last:
        return has_operator or not has(rf"^\d.*\s{_LETTER}+\s")
    if _has_prose(tex) or has(rf"^\|[^|]*$|^[^|]*\|$|^[\d.,]+ *(?:[-+*/=]|{_LETTER}{{2,}}.*)$"):
        return False
    is_one_term = space_first and space_last and not has(rf"\s|{_LETTER}{{3}}")
    return has_operator or (is_one_term and not after_amount)
