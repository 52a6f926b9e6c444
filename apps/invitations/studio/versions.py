"""Saving, restoring and publishing an invitation's versions."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.quoting import storable
from apps.invitations.choices import Section, Source
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import check_placeholders, with_built_in
from apps.invitations.sections import (
    MAX_LENGTH,
    Texts,
    draft_sections,
    kind_of,
    paths_of,
    section_of,
)
from apps.invitations.theme import Theme


@dataclass(frozen=True)
class Proposal:
    """What a job would change, and the record of who asked and who answered."""

    source: Source
    asked_at: datetime
    texts: Texts = field(default_factory=dict)
    theme: Theme = field(default_factory=dict)
    request: str = ""
    reply: str = ""
    provider: str = ""
    model: str = ""


def draft_of(event: Event) -> Version:
    return event.versions.latest("number")


def hold(event_id: int) -> Event:
    """The event, locked until the transaction ends, so that its writers take turns."""
    event = Event.objects.select_for_update().filter(pk=event_id).first()
    if event is None:
        raise AppError("not_found", _("This event has been deleted."), status=404)
    return event


@transaction.atomic
def accept(event_id: int, proposal: Proposal) -> tuple[Version, list[str]]:
    """Save a job's work. What the host locked, or changed after asking, is kept, and returned."""
    event = hold(event_id)
    later = event.versions.filter(asked_at__gt=proposal.asked_at).values_list("changed", flat=True)
    kept = {key for changed in later for key in changed} | set(paths_of(event.locked))
    if any(path.startswith(("faq.question", "faq.answer")) for path in kept):
        kept |= set(paths_of([Section.FAQ]))  # a new answer must not land under an old question
    draft = draft_of(event)
    texts = draft.texts | {p: text for p, text in proposal.texts.items() if p not in kept}
    theme = draft.theme | {key: value for key, value in proposal.theme.items() if key not in kept}
    record = {name: getattr(proposal, name) for name in ("request", "reply", "provider", "model")}
    version = _save(draft, texts, theme, proposal.source, proposal.asked_at, **record)
    return version, sorted(kept & (proposal.texts.keys() | proposal.theme.keys()))


@transaction.atomic
def edit(event: Event, texts: Texts, theme: Theme) -> Version:
    """Apply the host's own changes to the draft. Pass only what they changed."""
    for path, text in texts.items():
        check_text(path, text)
    draft = draft_of(hold(event.pk))
    shown = with_built_in(event, draft.texts)
    texts = {path: text for path, text in texts.items() if text != shown[path]}
    if not texts and draft.theme | theme == draft.theme:
        return draft
    questions = paths_of([Section.FAQ])
    if not any((shown | texts)[path] for path in questions):  # hidden, whatever facts come later
        texts |= dict.fromkeys(questions, "")
    return _save(draft, draft.texts | texts, draft.theme | theme, Source.EDITED, timezone.now())


def check_text(path: str, text: str) -> None:
    if path not in paths_of(Section.values):
        detail = _("There is no text called “%(path)s”. Use a path such as hero.subtitle.")
        raise AppError("unknown_text", detail % {"path": storable(path[:60])})
    if len(text) > (longest := MAX_LENGTH[kind_of(path)]):
        detail = _("The text “%(path)s” is too long: the limit is %(count)d characters.")
        raise AppError("text_too_long", detail % {"path": path, "count": longest})
    check_placeholders(text)


@transaction.atomic
def restore(old: Version) -> Version:
    """Make an old version the draft again, as a new one, so that nothing is lost."""
    draft = draft_of(hold(old.event_id))
    return _save(draft, old.texts, old.theme, Source.RESTORED, timezone.now())


def set_locks(event: Event, sections: list[str]) -> None:
    event.locked = [section for section in Section.values if section in sections]
    Event.objects.filter(pk=event.pk).update(locked=event.locked)


def publish(event: Event, version: Version | None) -> None:
    """Show this version to guests; with None, show them nothing."""
    event.published_version = version.number if version else None
    event.published_sections = draft_sections(event) if version else []
    Event.objects.filter(pk=event.pk).update(
        published_version=event.published_version, published_sections=event.published_sections
    )


def built_in_sections(version: Version, sections: list[str]) -> list[str]:
    written = {section_of(path) for path in version.texts}
    return [section for section in sections if section not in written]


def _save(
    draft: Version, texts: Texts, theme: Theme, source: Source, asked_at: datetime, **record: str
) -> Version:
    before, after = draft.texts | draft.theme, texts | theme
    return Version.objects.create(
        event_id=draft.event_id,
        number=draft.number + 1,
        texts=texts,
        theme=theme,
        changed=sorted(key for key in before | after if before.get(key) != after.get(key)),
        source=source,
        asked_at=asked_at,
        **record,
    )
