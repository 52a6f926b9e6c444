"""One chat as Markdown, or as the text of a page that was copied from the browser."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from apps.transcripts.readers.chat import ASSISTANT, USER, Chat, Skip, Source, chat_of

_LABELS = {
    **dict.fromkeys(["user", "you", "prompt", "you said", "dijiste", "du hast gesagt"], USER),
    **dict.fromkeys(["assistant", "chatgpt", "claude", "gemini", "response"], ASSISTANT),
    **dict.fromkeys(["chatgpt said", "chatgpt dijo", "chatgpt hat gesagt"], ASSISTANT),
    **dict.fromkeys(["claude said", "gemini said", "copilot said"], ASSISTANT),
}
_LABEL = re.compile(r"#* ?(?:\*\*|__)?([A-Za-z ]+?) ?:?(?:\*\*|__)?:?")
_EXCHANGE = "exchange"  # a section that holds a quoted question and then its answer
_EXCHANGE_HEADING = re.compile(r"## chat-\d+")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4},?[ T]\d{1,2}:\d\d(?::\d\d)?(?: ?[APap]\.? ?[Mm]\.?)?$"
_STRAIGHT_AFTER_LABEL = re.compile(rf"{_DATE}|Thought for|Pensado durante")
_SOON_AFTER_LABEL = re.compile(rf"{_DATE}|(?:Thought for|Pensado durante) \d.{{0,25}}$")
_RULE = re.compile(r"-{3,}$|_{3,}$")
_BACK_TO_TOP = re.compile(r"#+ \[top\]\(")
_FOOTER = re.compile(
    r"Powered by \[|ChatGPT (?:can make mistakes|puede cometer errores|kann Fehler machen)"
)


def read(lines: Iterable[str]) -> Chat | Skip | None:
    """None if no line is a role label."""
    title, sections = _sections(lines)
    if not sections:
        return None
    _drop_last(sections[-1][1], _FOOTER)
    messages = (said for role, body in sections for said in _messages(role, body))
    return chat_of(Source.TEXT, title, messages)


def _sections(lines: Iterable[str]) -> tuple[str, list[tuple[str, list[str]]]]:
    title, style = "", ""
    sections: list[tuple[str, list[str]]] = []
    for line, in_code in _fenced(lines):
        role, its_style = ("", "") if in_code else _label(line)
        # A lone "response" or "user:" is ordinary text, unless the first label was like that too.
        if role and (style in ("", its_style) or (style, its_style) == ("lower", "label")):
            style = style or its_style
            sections.append((role, []))
        elif sections:
            sections[-1][1].append(line)
        elif not title and not in_code and line.startswith("# "):
            title = line[2:]
    return title, sections


def _fenced(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a code fence."""
    fence = ""
    for line in lines:
        bare = line.strip()
        if not fence and (opening := _FENCE.match(bare)):
            fence = opening[0]
        elif bare.startswith(fence) and not bare.strip(fence[:1]):
            fence = ""
        yield line.rstrip("\n"), bool(fence)


def _label(line: str) -> tuple[str, str]:
    """The role that this line announces, and the style in which it does."""
    bare = _spaced(line) if len(line) < 80 else ""
    if _EXCHANGE_HEADING.fullmatch(bare):
        return _EXCHANGE, _EXCHANGE
    if found := _LABEL.fullmatch(bare):
        return _LABELS.get(found[1].lower(), ""), "lower" if found[1].islower() else "label"
    return "", ""


def _messages(role: str, body: list[str]) -> Iterator[tuple[str, str]]:
    if role == _EXCHANGE:
        _drop_last(body, _BACK_TO_TOP)
    _drop_last(body, _RULE)
    if body and _STRAIGHT_AFTER_LABEL.match(_spaced(body[0])):
        del body[0]
    _drop_blank_start(body)
    if len(body) > 1 and _SOON_AFTER_LABEL.match(_spaced(body[0])):
        del body[0]
    if role != _EXCHANGE:
        yield role, "\n".join(body)
        return
    question = list(takewhile(lambda line: line.startswith(">"), body))
    yield USER, "\n".join(line[1:].removeprefix(" ") for line in question)
    yield ASSISTANT, "\n".join(body[len(question) :])


def _drop_blank_start(body: list[str]) -> None:
    del body[: sum(1 for _ in takewhile(lambda line: not line.strip(), body))]


def _drop_last(body: list[str], furniture: re.Pattern[str]) -> None:
    _drop_blank_end(body)
    if body and furniture.match(body[-1].strip()):
        body.pop()
    _drop_blank_end(body)


def _drop_blank_end(body: list[str]) -> None:
    while body and not body[-1].strip():
        body.pop()


def _spaced(line: str) -> str:
    return " ".join(line.split())
