"""Cutting a chat into chunks that a model can analyse side by side."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apps.materials.splitting import spans

LIMIT = 16_000
OVERLAP = 2  # messages
MAX_PART_LENGTH = 14_000  # of a message; the rest of its chunk is left for the overlap
_FRAME = 40  # the role and the punctuation around each message
_MAX_OVERLAP = LIMIT // 2  # or long messages would be paid for three times


class Part(NamedTuple):
    """A message, or a range of one. It holds no text, so a job can store it."""

    position: int
    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start + _FRAME


class Chunk(NamedTuple):
    earlier: list[Part]  # the overlap: context, which the chunk before has already reported on
    parts: list[Part]

    @property
    def size(self) -> int:
        return sum(part.size for part in (*self.earlier, *self.parts))


def chunks_of(texts: Iterable[str]) -> list[Chunk]:
    chunks: list[Chunk] = []
    recent: list[Part] = []
    room = 0
    for part in _parts(texts):
        if part.size > room:
            chunks.append(Chunk(_ends(recent, min(_MAX_OVERLAP, LIMIT - part.size)), []))
            room = LIMIT - chunks[-1].size
        chunks[-1].parts.append(part)
        room -= part.size
        recent = [*recent, part][-OVERLAP:]
    return chunks


def _parts(texts: Iterable[str]) -> Iterator[Part]:
    for position, text in enumerate(texts):
        yield from (Part(position, *span) for span in spans(text, MAX_PART_LENGTH))


def _ends(parts: list[Part], room: int) -> list[Part]:
    """The parts whole if they fit; else the longer gives up its beginning first."""
    fitted = []
    for number, part in enumerate(sorted(parts, key=lambda part: part.size)):
        share = room // (len(parts) - number)
        fitted.append(part._replace(start=part.start + max(0, part.size - share)))
        room -= fitted[-1].size
    return sorted(fitted)
