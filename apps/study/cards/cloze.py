"""Gaps in Anki's spelling: `{{c1::answer}}` or `{{c1::answer::hint}}`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

BLANK = "[…]"
_OPENING = re.compile(r"\{\{[cC](\d{1,3})::")
_INSIDE = re.compile(r"`[^`\n]*`|\\[{}]|::|[{}]")


@dataclass(frozen=True)
class Gap:
    start: int
    end: int
    number: int
    answer: str
    hint: str = ""

    def spelled(self, number: int) -> str:
        hint = f"::{self.hint}" if self.hint else ""
        return "{{" + f"c{number}::{self.answer}{hint}" + "}}"


def gaps(text: str) -> Iterator[Gap]:
    position = 0
    while (opening := _OPENING.search(text, position)) and (gap := _closed(text, opening)):
        yield gap
        position = gap.end


def _closed(text: str, opening: re.Match[str]) -> Gap | None:
    """Braces are counted, because a formula such as `x^{a^{2}}` ends in two of its own."""
    depth, hint_at = 0, None
    for mark in _INSIDE.finditer(text, opening.end()):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}" and depth:
            depth -= 1
        elif mark[0] == "::" and not depth:
            hint_at = hint_at or mark.start()
        elif text.startswith("}}", mark.start()):
            answer = text[opening.end() : hint_at or mark.start()]
            hint = text[hint_at + 2 : mark.start()] if hint_at else ""
            return Gap(opening.start(), mark.start() + 2, int(opening[1]), answer, hint)
    return None


def rewritten(text: str, spell: Callable[[Gap], str]) -> str:
    pieces, position = [], 0
    for gap in gaps(text):
        pieces += [text[position : gap.start], spell(gap)]
        position = gap.end
    return "".join([*pieces, text[position:]])


def hidden(text: str) -> str:
    return rewritten(text, lambda gap: f"{BLANK} ({gap.hint})" if gap.hint else BLANK)


def revealed(text: str) -> str:
    return rewritten(text, lambda gap: gap.answer)


def answer(text: str) -> str:
    """What the learner has to type: the gaps in order, and a repeated word once."""
    return ", ".join(dict.fromkeys(gap.answer.strip() for gap in gaps(text)))


def has_opening(text: str) -> bool:
    return bool(_OPENING.search(text))


def is_well_formed(text: str) -> bool:
    """Every gap is closed, holds something, and holds no other gap."""
    return all(gap.answer.strip() for gap in gaps(text)) and not has_opening(revealed(text))


def one_per_number(text: str) -> list[str]:
    """One text for each gap number, in which only that number is still a gap."""

    def only(number: int) -> str:
        return rewritten(text, lambda gap: gap.spelled(1) if gap.number == number else gap.answer)

    return [only(number) for number in sorted({gap.number for gap in gaps(text)})]
