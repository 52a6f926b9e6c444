"""Patterns for the `regex` lookup that ignore letter case.

`iexact` and `icontains` know only ASCII's letters on SQLite, so "ángel" would not find "Ángel".
"""

import re

_MAX_LENGTH = 300  # characters of a search; no name is longer


def containing(text: str) -> str:
    return "".join(map(_either, text.replace("\0", "")[:_MAX_LENGTH]))


def exactly(text: str) -> str:
    return rf"\A{containing(text)}\Z"


def _either(sign: str) -> str:
    forms = sorted(form for form in {sign, sign.lower(), sign.upper()} if len(form) == 1)
    return f"[{''.join(forms)}]" if len(forms) > 1 else re.escape(sign)
