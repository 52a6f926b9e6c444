"""Decoding uploaded text, and comparing text without regard to case and accents."""

import re
import unicodedata

from django.utils.translation import gettext as _

from apps.core.errors import AppError

ACCENTS = re.compile("[\u0300-\u036f]")


def strip_accents(text: str, marks: re.Pattern[str] = ACCENTS) -> str:
    """The text in decomposed form (NFD), less the combining marks that `marks` matches."""
    return marks.sub("", unicodedata.normalize("NFD", text))


def fold(text: str) -> str:
    """For matching: no case, accents, ligatures or soft hyphens."""
    return strip_accents(unicodedata.normalize("NFKD", text).casefold()).replace("\xad", "")


def fold_in_place(text: str) -> str:
    """Like `fold`, but one character for each, so that a match's position holds in the original."""
    return "".join(unicodedata.normalize("NFKD", letter)[0].lower()[0] for letter in text)


def decode_csv(data: bytes, code: str = "not_utf8") -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        detail = _("This file is not UTF-8 text. Save it as “CSV UTF-8” and try again.")
        raise AppError(code, detail) from None
