"""Just enough of Protocol Buffers' wire format for the four fields that a package needs."""

from collections.abc import Iterator
from typing import Any

_VARINT, _BYTES = 0, 2
_FIXED = {1: 8, 5: 4}


def fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """Each field's number with its integer or bytes. Raises LookupError if it is malformed."""
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        number, kind = tag >> 3, tag & 7
        if kind == _VARINT:
            value, position = _varint(message, position)
            yield number, value
            continue
        size, position = _varint(message, position) if kind == _BYTES else (_FIXED[kind], position)
        yield number, message[position : position + size]
        position += size


def _varint(message: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index in range(10):
        byte = message[position + index]
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    raise IndexError(position)
