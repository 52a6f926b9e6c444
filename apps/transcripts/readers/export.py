"""The way in: any export, as a stream of chats."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import IO

from apps.core.limits import too_large
from apps.transcripts.readers import archive, limits, refusals
from apps.transcripts.readers.chat import Chat, Skip
from apps.transcripts.readers.formats import read_file


class Export:
    """Iterate once for the chats. A refusal may come at any point, and voids those before it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.skipped: Counter[str] = Counter()
        self._file = self._current = file
        self._size = self._total = file.seek(0, os.SEEK_END)
        self._done = 0
        file.seek(0)
        self._is_zip = archive.is_zip(file)
        if self._is_zip and self._size > limits.ZIP:
            raise too_large(limits.ZIP)
        if not self._is_zip and self._size > limits.TEXT:
            raise refusals.too_much_text()

    def __iter__(self) -> Iterator[Chat]:
        recognised = False
        for found in limits.counted(self._from_zip() if self._is_zip else read_file(self._file)):
            recognised = recognised or found != Skip.UNKNOWN
            if isinstance(found, Chat):
                yield found
            else:
                self.skipped[found.value] += 1
        if not recognised:
            raise refusals.no_chats()

    @property
    def progress(self) -> tuple[int, int]:
        """Bytes of chat text read so far, and in all."""
        return self._done + (0 if self._current.closed else self._current.tell()), self._total

    def _from_zip(self) -> Iterator[Chat | Skip]:
        with archive.chat_files(self._file, self._size) as members:
            self._total = sum(member.info.file_size for member in members)
            for member in members:
                with member.open() as self._current:
                    yield from read_file(self._current)
                self._done += member.info.file_size
