"""How much an export may hold. Past any of these, reading stops at once."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from django.utils.translation import gettext as _

from apps.core.errors import TooLarge
from apps.core.limits import GB, KB, MB

T = TypeVar("T")

ZIP = 8 * GB
TEXT = 1 * GB
ZIP_DIRECTORY = 32 * MB  # the list of a zip's files, which is held in memory
INNER_ZIPS = 100  # those with chats in them; each is kept open
ONE_CHAT = 64 * MB
VALUES_IN_ONE_CHAT = 2_000_000  # parsed, a value takes thirty times the room of `[],`
RECORDS = 1_000_000  # chats, activity records or lines
BLOCK = 256 * KB


def counted(records: Iterable[T]) -> Iterator[T]:
    for number, record in enumerate(records):
        if number == RECORDS:
            raise TooLarge(
                "too_large",
                _("This export is too large: the limit is a million conversations or lines."),
            )
        yield record
