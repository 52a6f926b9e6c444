"""JSON of any length, one value at a time, so that memory holds one chat and not the export.

The standard parser reads each value from a window on the file. It is as fast as `json.load`,
keeps half an emoji from failing the file, and refuses deep nesting before it costs memory.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from apps.transcripts.readers import limits, refusals

_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_MAX_TOKEN_LENGTH = 16  # a number, `false` or an escape that the window's end may have cut


class Malformed(Exception):
    pass


class JsonStream:
    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._decode = json.JSONDecoder(strict=False).raw_decode
        self._window = ""
        self._at = 0

    def peek(self) -> str:
        """The next character that is not white space; empty at the end of the file."""
        while not (found := _NOT_SPACE.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._widen():
                return ""
        self._at = found.start()
        return found[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decode(self._window, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or self._near_end(error.pos)
                if not (cut and self._widen()):
                    raise Malformed from None
            except ValueError:  # a number of thousands of digits
                raise Malformed from None
            except RecursionError:
                raise refusals.nested_too_deeply() from None
            else:
                if not (self._near_end(end) and self._widen()):
                    self._at = end
                    return value

    def items(self) -> Iterator[Any]:
        """The items of the array that is the rest of the file."""
        self._take("[")
        if self.peek() != "]":
            yield self.value()
            while self.peek() == ",":
                self._take(",")
                yield self.value()
        self._take("]")
        if self.peek():
            raise Malformed

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise Malformed
        self._at += 1

    def _near_end(self, position: int) -> bool:
        return len(self._window) - position < _MAX_TOKEN_LENGTH

    def _widen(self) -> bool:
        """Doubling the unread part keeps the time for a long value linear."""
        unread = len(self._window) - self._at
        if not (block := self._file.read(max(limits.BLOCK, min(unread, limits.ONE_CHAT // 8)))):
            return False
        self._window, self._at = self._window[self._at :] + block, 0
        if unread > limits.BLOCK:
            check_size(self._window)
        return True


def check_size(text: str) -> None:
    if len(text) > limits.ONE_CHAT or sum(map(text.count, ",[{")) > limits.VALUES_IN_ONE_CHAT:
        raise refusals.chat_too_large()
