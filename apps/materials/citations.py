"""Citations: the model writes `[cite:12]`, and the learner gets a link if passage 12 was given.

A stored reply holds the link as Markdown, whose address names the material, page and passage.
So a page, an export and the API all read a citation from the text alone.
"""

import re
from collections.abc import Callable, Iterable
from typing import TypedDict

from django.utils.text import Truncator

from apps.materials.models import Passage

_LINK = re.compile(
    r" ?\[(?P<label>[^\[\]\n]{1,200})\]"
    r"\((?P<url>/materials/(?P<material>\d{1,18})/pages/(?P<page>\d{1,9})"
    r"\?passage=(?P<passage>\d{1,18})#cited)\)"
)
# What a model may write: a mark, in any of its usual spellings, or a link of its own making.
_CLAIM = re.compile(
    r" ?\[(?:\s?cit[ae]s?\s?(?::|(?=\d))(?P<ids>[^\[\]\n]{0,200})\]"
    r"|[^\[\]\n]{0,200}\]\([^\s)]{0,200}/materials/\d+/pages/(?P<address>[^\s)]{0,60})\))",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r" ?\[[^\[\]\n]{0,210}(?:\](?:\([^\s)]{0,300})?)?\Z")
_CUT_CLAIM = re.compile(
    r" ?\[\s?(?:c|ci|cit|cit[ae]s?(?:\s?[:\d].*)?|.*/materials/.*)", re.IGNORECASE
)
_MARK = re.compile(r" ?\[cite:(\d{1,18})\]")
_MARKDOWN = re.compile(r"[\[\]\\*_`$<>|~&]+")


class Citation(TypedDict):
    passage_id: int
    material_id: int
    page: int
    label: str
    url: str


class Checker:
    """Passes a reply on as it streams. It holds back only what may yet become a citation."""

    def __init__(self, links: dict[str, str], emit: Callable[[str], None]) -> None:
        self._links = links
        self._emit = emit
        self._held = ""
        self._last = " "

    def add(self, piece: str) -> None:
        text = self._held + piece
        unfinished = _UNFINISHED.search(text) if "[" in text else None
        ready = unfinished.start() if unfinished else len(text)
        self._held = text[ready:]
        self._pass_on(text[:ready])

    def end(self) -> None:
        """Half a citation, left by a reply that was stopped, is dropped."""
        held, self._held = self._held, ""
        if _CLAIM.match(held) or not _CUT_CLAIM.fullmatch(held):
            self._pass_on(held)

    def _pass_on(self, text: str) -> None:
        if text := _CLAIM.sub(self._checked, text):
            self._last = text[-1]
            self._emit(text)

    def _checked(self, claim: re.Match[str]) -> str:
        named = re.findall(r"\d+", claim["ids"] or "")
        named += re.findall(r"passage=(\d+)", claim["address"] or "")
        links = " ".join(self._links[pk] for pk in dict.fromkeys(named) if pk in self._links)
        before = claim.string[claim.start() - 1] if claim.start() else self._last
        return links if not links or before.isspace() else f" {links}"


def links_to(passages: Iterable[Passage]) -> dict[str, str]:
    """A passage's id, as the model writes it → its citation, as the learner gets it."""
    links = {}
    for passage in passages:
        if passage.pk is None:  # it stands for a page without text
            continue
        title = Truncator(" ".join(_MARKDOWN.sub(" ", passage.material.title).split())).chars(40)
        links[str(passage.pk)] = f"[{passage.place(title or '…')}]({passage.get_absolute_url()})"
    return links


def citations_in(text: str) -> list[Citation]:
    found = {
        link["passage"]: Citation(
            passage_id=int(link["passage"]),
            material_id=int(link["material"]),
            page=int(link["page"]),
            label=link["label"],
            url=link["url"],
        )
        for link in _LINK.finditer(text)
    }
    return list(found.values())


def as_marks(text: str) -> str:
    """The reply as the model wrote it, so that it never sees a link to imitate."""
    return _LINK.sub(r" [cite:\g<passage>]", text)


def marked_in(text: str) -> list[int]:
    return [int(pk) for pk in _MARK.findall(text)]


def without_marks(text: str) -> str:
    return _MARK.sub("", text)


def with_full_addresses(text: str, base_url: str) -> str:
    return _LINK.sub(lambda link: f" [{link['label']}]({base_url}{link['url']})", text)
