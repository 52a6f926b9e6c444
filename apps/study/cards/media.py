"""Storing and serving the pictures and sounds of cards."""

import hashlib
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse

from apps.core.downloads import download
from apps.projects.models import Project
from apps.study.cards.draft import Draft
from apps.study.cards.text import media_names, with_media_renamed
from apps.study.models import Card, CardMedia

# Nothing else is stored. Of a video, the sound is played.
CONTENT_TYPES = {
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    **{f".{kind}": f"audio/{kind}" for kind in ("ogg", "wav", "flac", "aac", "webm", "mp4")},
    ".jpg": "image/jpeg",
    ".jfif": "image/jpeg",
    ".svg": "image/svg+xml",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
}
_UNSAFE = re.compile(r"[^\w .,+=@-]|^[. ]")
_RANGE = re.compile(r"bytes=(\d{1,12})-(\d{0,12})")
_MAX_NAME_BYTES = 100
_BATCH = 500
_SIDES = ("front", "back", "extra")


def content_type(name: str) -> str | None:
    return CONTENT_TYPES.get(PurePosixPath(name).suffix.lower())


def safe_name(name: str) -> str:
    """A name that cannot be taken for markup or a path. Old decks percent-encode theirs."""
    name = unicodedata.normalize("NFC", unquote(name).strip())
    safe = _UNSAFE.sub("_", name)
    if safe == name and len(name.encode()) <= _MAX_NAME_BYTES:
        return name
    return _marked(safe, f"{zlib.crc32(name.encode(errors='replace')):08x}")


def _marked(name: str, mark: str) -> str:
    path = PurePosixPath(name)
    return f"{path.stem.encode()[:80].decode(errors='ignore')}-{mark[:8]}{path.suffix[:8]}"


class Library:
    """A project's files. One with a taken name and other content is stored under a new name."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._digests = dict(project.card_media.values_list("name", "digest"))
        self._unsaved: list[CardMedia] = []

    @property
    def names(self) -> Collection[str]:
        return self._digests.keys()

    def add(self, name: str, content: bytes) -> str:
        """Returns the name by which cards refer to it."""
        name, row = self._place(name, hashlib.sha256(content).hexdigest())
        if row:
            row.file.save(name, ContentFile(content), save=False)
            self._unsaved.append(row)
        return name

    def link(self, other: CardMedia) -> str:
        name, row = self._place(other.name, other.digest)
        if row:
            row.file = other.file.name
            self._unsaved.append(row)
        return name

    def save(self) -> None:
        """Store the rows. A file whose row cannot be stored is deleted."""
        rows, self._unsaved = self._unsaved, []
        try:
            CardMedia.objects.bulk_create(rows, _BATCH, ignore_conflicts=True)
        finally:
            delete_files([row.file.name or "" for row in rows])

    def _place(self, name: str, digest: str) -> tuple[str, CardMedia | None]:
        if self._digests.get(name, digest) != digest or _marked(name, digest) in self._digests:
            name = _marked(name, digest)
        if name in self._digests:
            return name, None
        self._digests[name] = digest
        owner = self.project.owner_id
        return name, CardMedia(project=self.project, owner_id=owner, name=name, digest=digest)


def share(files: Iterable[CardMedia], project: Project) -> dict[str, str]:
    """Give the project rows of its own for the same files, and return their names there."""
    library = Library(project)
    names = {row.name: library.link(row) for row in files}
    library.save()
    return names


def prefetch_urls(cards: Sequence[Card]) -> None:
    """Fill each card's `media_urls` with at most one query."""
    wanted = {card: card.draft.media for card in cards}
    projects, names = {card.project_id for card in cards}, set().union(*wanted.values())
    rows = CardMedia.objects.filter(project__in=projects, name__in=names)
    urls = {(row.project_id, row.name): row.get_absolute_url() for row in rows}
    for card, own in wanted.items():
        found = {name: urls.get((card.project_id, name)) for name in sorted(own)}
        card.media_urls = {name: url for name, url in found.items() if url}


def renamed(draft: Draft, names: Mapping[str, str]) -> Draft:
    if not names or all(names.get(name, name) == name for name in draft.media):
        return draft
    sides = (draft.front, draft.back, draft.extra)
    front, back, extra = (with_media_renamed(side, names) for side in sides)
    return replace(draft, front=front, back=back, extra=extra)


def used_by(cards: QuerySet[Card]) -> dict[int, set[str]]:
    """The names in these cards, by project."""
    marked = Q(*((f"{side}__contains", "[") for side in _SIDES), _connector=Q.OR)
    used: dict[int, set[str]] = defaultdict(set)
    for project_id, *texts in cards.filter(marked).values_list("project", *_SIDES).iterator():
        used[project_id] |= media_names("\n".join(texts))
    return used


def withheld(cards: QuerySet[Card]) -> set[tuple[int, str]]:
    """By project and name, the files that are only part of a teacher's unanswered answers."""
    unanswered = cards.filter(origin=Card.Origin.SHARED, reviews=None)
    hidden = {(pk, name) for pk, names in used_by(unanswered).items() for name in names}
    if hidden:
        hidden -= {(card.project_id, name) for card in unanswered for name in card.visible.media}
        for pk, names in used_by(cards.exclude(pk__in=unanswered)).items():
            hidden -= {(pk, name) for name in names}
    return hidden


def delete_unused(project_id: int, names: Collection[str] | None = None) -> None:
    """Delete the files that no card names any more: of `names`, or of all."""
    if names is not None and not names:
        return
    stored = dict(CardMedia.objects.filter(project=project_id).values_list("name", "pk"))
    if suspects := stored.keys() & (stored if names is None else names):
        suspects -= used_by(Card.objects.filter(project=project_id))[project_id]
    ids = [stored[name] for name in suspects]
    for start in range(0, len(ids), _BATCH):
        CardMedia.objects.filter(pk__in=ids[start : start + _BATCH]).delete()


def delete_files(paths: list[str]) -> None:
    """Delete those of these stored files to which no row points."""
    for start in range(0, len(paths), _BATCH):
        batch = set(paths[start : start + _BATCH])
        kept = CardMedia.objects.filter(file__in=batch).values_list("file", flat=True)
        for path in batch - set(kept):
            CardMedia.file.field.storage.delete(path)


def response_for(media: CardMedia, byte_range: str = "") -> HttpResponse:
    """Opened on its own, it is a download in a sandbox, so a script in an SVG never runs."""
    naming = Q(*((f"{side}__contains", media.name) for side in _SIDES), _connector=Q.OR)
    if (media.project_id, media.name) in withheld(
        Card.objects.filter(naming, project=media.project_id)
    ):
        raise Http404
    try:
        with media.file.open("rb") as file:
            content = file.read()
    except FileNotFoundError:
        raise Http404 from None
    response = download(content, media.name, content_type(media.name) or "")
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    response["Cache-Control"] = "private, no-cache"
    response["Accept-Ranges"] = "bytes"
    if asked := _RANGE.fullmatch(byte_range):  # Safari plays no sound without this
        first, last = int(asked[1]), min(int(asked[2] or len(content)), len(content) - 1)
        if first <= last:
            response.status_code, response.content = 206, content[first : last + 1]
            response["Content-Range"] = f"bytes {first}-{last}/{len(content)}"
    return response
