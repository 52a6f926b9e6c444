"""The difference between two texts, as a reader wants to see it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher


def changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of whole words, each `same`, `removed` or `added`."""
    before, after = re.findall(r"\S+\s*", old), re.findall(r"\S+\s*", new)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if end > start:
            yield "same" if kind == "equal" else "removed", "".join(before[start:end])
        if kind in ("replace", "insert"):
            yield "added", "".join(after[new_start:new_end])
