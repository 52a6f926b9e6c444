"""Subdecks as subtopics."""

from collections.abc import Mapping
from typing import TypeVar

from apps.study.cards.draft import tidy

K = TypeVar("K")

EXPORT_DECK = "Peldaño"


def subtopic_titles(decks: Mapping[K, list[str]]) -> dict[K, str]:
    """Each deck's path, less a top deck that all share: that one stands for the project."""
    named = {key: path for key, path in decks.items() if path not in (["Default"], [""])}
    start = 1 if len({path[0] for path in named.values()}) == 1 else 0
    return {
        key: tidy(" › ".join(path[2 if path[0] == EXPORT_DECK else start :]))
        for key, path in named.items()
    }
