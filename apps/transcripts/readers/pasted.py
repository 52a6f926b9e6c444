"""One chat as Markdown, or as the text of a page that was copied from the browser."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from apps.transcripts.readers.chat import ASSISTANT, USER, Chat, Skip, Source, chat_of
from apps.transcripts.readers.speakers import EXCHANGE, Label, label_in, speaking, with_named_bot

_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_MONTH = r"(?i:jan|ene|feb|m[aä]r|a[pb]r|ma[iy]|ju[nl]|aug|ago|sep|o[ck]t|nov|d[ei][cz])[a-z]*\.?"
_DAY = (
    rf"\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}}|{_MONTH} \d\d?,? \d{{4}}"
    rf"|\d\d?\.? (?:de )?{_MONTH} (?:de )?\d{{4}}"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[APap]\.? ?[Mm]\.?|Z|[+-]\d\d:\d\d| UTC)?"
_DATE = rf"(?:{_DAY}),?(?: at| um)?[ T]{_TIME}$"
_A_WHILE = r"(?:\d.{0,25}|.{0,15}(?:seconds?|segundos?|Sekunden?))$"
_THOUGHT = "Thought for|Pensado durante|Nachgedacht für"
_STRAIGHT_AFTER_LABEL = re.compile(rf"{_DATE}|{_THOUGHT}")
_SOON_AFTER_LABEL = re.compile(rf"{_DATE}|(?:{_THOUGHT}) {_A_WHILE}")
_RULE = re.compile(r"-{3,}$|_{3,}$")
_BACK_TO_TOP = re.compile(r"#+ \[top\]\(")
_FOOTER = re.compile(
    r"Powered by \["
    r"|(?:ChatGPT|Claude|Gemini) (?:can make mistakes|puede cometer errores|kann Fehler machen)"
)


def read(text: Iterable[str]) -> Chat | Skip | None:
    """None if no line says who speaks."""
    lines = [line.rstrip("\n") for line in text]
    _drop_blank_start(lines)
    _drop_last(lines, _FOOTER)
    prose = list(_outside_code(lines))
    if not (labels := speaking(list(_labels(lines, prose)))):
        return None
    labels = with_named_bot(labels, {number: lines[number] for number in prose})
    above = (lines[number] for number in prose if number < labels[0].line)
    title = next((line[2:] for line in above if line.startswith("# ")), "")
    ends = [label.line for label in labels[1:]] + [len(lines)]
    messages = (
        said
        for label, end in zip(labels, ends, strict=True)
        for said in _messages(label, lines[label.line + 1 : end])
    )
    return chat_of(Source.TEXT, title, messages)


def _outside_code(lines: list[str]) -> Iterator[int]:
    fence = ""
    for number, line in enumerate(lines):
        bare = line.strip()
        if not fence:
            yield number
            label = label_in(bare) if "```" in bare else None  # code may open on a label's line
            opening = _FENCE.match(label.text if label else bare)
            fence = opening[0] if opening else ""
        elif bare.startswith(fence) and not bare.strip(fence[0]):
            fence = ""


def _labels(lines: list[str], prose: list[int]) -> Iterator[Label]:
    for number in prose:
        if label := label_in(lines[number], number):
            above = [line.strip() for line in lines[max(0, number - 2) : number]]
            introduced = "".join(above).endswith(":")
            yield label._replace(tight=any(above[-1:]), introduced=introduced)


def _messages(label: Label, body: list[str]) -> Iterator[tuple[str, str]]:
    if label.role == EXCHANGE:
        _drop_last(body, _BACK_TO_TOP)
    _drop_last(body, _RULE)
    if label.text:
        body.insert(0, label.text)
    elif body and _STRAIGHT_AFTER_LABEL.match(_spaced(body[0])):
        del body[0]
    _drop_blank_start(body)
    if len(body) > 1 and _SOON_AFTER_LABEL.match(_spaced(body[0])):
        del body[0]
    if label.role != EXCHANGE:
        yield label.role, "\n".join(body)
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
