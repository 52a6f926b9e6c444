"""Saving, restoring and publishing an invitation's versions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.core.quoting import storable
from apps.invitations.choices import Section, Source
from apps.invitations.claims import review
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import NAMES, check_placeholders, with_built_in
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
    suspects: list[list[str]] = field(default_factory=list)


def draft_of(event: Event) -> Version:
    return event.versions.latest("number")


def lock_event(event_id: int) -> Event:
    """The event, locked until the transaction ends, so that its writers take turns."""
    event = Event.objects.select_for_update().filter(pk=event_id).first()
    if event is None:
        raise AppError("not_found", _("This event has been deleted."), status=404)
    return event


@transaction.atomic
def accept(event_id: int, proposal: Proposal) -> tuple[Version, list[str]]:
    """Save a job's work. What the host locked, or changed after asking, is kept, and returned."""
    event = lock_event(event_id)
    later = event.versions.filter(asked_at__gt=proposal.asked_at).values_list("changed", flat=True)
    kept = {key for changed in later for key in changed} | set(paths_of(event.locked))
    if any(path.startswith(("faq.question", "faq.answer")) for path in kept):
        kept |= set(paths_of([Section.FAQ]))  # a new answer must not land under an old question
    draft = draft_of(event)
    texts = draft.texts | {p: text for p, text in proposal.texts.items() if p not in kept}
    theme = draft.theme | {key: value for key, value in proposal.theme.items() if key not in kept}
    record = {name: getattr(proposal, name) for name in ("request", "reply", "provider", "model")}
    unapplied = sorted(kept & (proposal.texts.keys() | proposal.theme.keys()))
    if proposal.source == Source.MODIFIED:
        record["reply"] = _true_reply(proposal.reply, texts != draft.texts, unapplied)
    suspects = [*draft.suspects, *(each for each in proposal.suspects if each[0] not in kept)]
    languages = draft.languages | dict.fromkeys(proposal.texts.keys() - kept, event.language)
    record |= {"source": proposal.source, "asked_at": proposal.asked_at}
    return _save(draft, texts, theme, suspects, languages, **record), unapplied


def _true_reply(reply: str, has_changed: bool, unapplied: list[str]) -> str:
    """The model's own account stands only if all that it proposed was applied."""
    if unapplied:
        detail = _("Left as it was, since you locked it or changed it meanwhile: %(sections)s.")
        return detail % {"sections": section_labels(unapplied)}
    if has_changed:
        return reply
    return _(
        "Nothing was changed. Times, places and lists are changed under Details, colours under "
        "Design, and a locked section under Words."
    )


def section_labels(paths: Iterable[str]) -> str:
    named = {section_of(path) for path in paths}
    return ", ".join(str(section.label) for section in Section if section in named)


@transaction.atomic
def edit(event: Event, texts: Texts, theme: Theme) -> Version:
    """Apply the host's own changes to the draft. Pass only what they changed."""
    event = lock_event(event.pk)
    for path, text in texts.items():
        check_text(event, path, text)
    draft = draft_of(event)
    shown = with_built_in(event, draft.texts)
    texts = {path: text for path, text in texts.items() if text != shown[path]}
    if not texts and draft.theme | theme == draft.theme:
        return draft
    questions = paths_of([Section.FAQ])
    if not any((shown | texts)[path] for path in questions):  # hidden, whatever facts come later
        texts |= dict.fromkeys(questions, "")
    languages = draft.languages | dict.fromkeys(texts, event.language)
    texts, theme = draft.texts | texts, draft.theme | theme
    return _save(draft, texts, theme, draft.suspects, languages, source=Source.EDITED)


def check_text(event: Event, path: str, text: str) -> None:
    if path not in paths_of(Section.values):
        detail = _("There is no text called “%(path)s”. Use a path such as hero.subtitle.")
        raise AppError("unknown_text", detail % {"path": storable(path[:60])})
    if len(text) > (longest := MAX_LENGTH[kind_of(path)]):
        detail = _("The text “%(path)s” is too long: the limit is %(count)d characters.")
        raise AppError("text_too_long", detail % {"path": path, "count": longest})
    check_placeholders(text, NAMES, event.last_moment_number)


@transaction.atomic
def restore(old: Version) -> Version:
    """Make an old version the draft again, as a new one. Locked sections stay as they are."""
    event = lock_event(old.event_id)
    draft, locked = draft_of(event), paths_of(event.locked)

    def merged(restored: Texts, current: Texts) -> Texts:
        kept = {path: current[path] for path in locked if path in current}
        return {path: value for path, value in restored.items() if path not in locked} | kept

    suspects = [each for each in old.suspects if each[0] not in locked]
    suspects += [each for each in draft.suspects if each[0] in locked]
    texts, languages = merged(old.texts, draft.texts), merged(old.languages, draft.languages)
    return _save(draft, texts, old.theme, suspects, languages, source=Source.RESTORED)


def set_locks(event: Event, sections: list[str]) -> None:
    event.locked = [section for section in Section.values if section in sections]
    Event.objects.filter(pk=event.pk).update(locked=event.locked)


@transaction.atomic
def confirm_phrases(event: Event, phrases: Collection[str], path: str = "") -> None:
    """Take these suspect phrases of the draft as right: in one text, or wherever they stand."""
    event = lock_event(event.pk)
    suspects = review.unconfirmed(event, draft_of(event))
    review.confirm(event, [s for s in suspects if s.phrase in phrases and path in ("", s.path)])


@transaction.atomic
def publish(event: Event, version: Version | None, confirm: bool = False) -> None:
    """Show this version to guests; with None, show them nothing."""
    current = lock_event(event.pk)
    if version and (suspects := review.unconfirmed(current, version)):
        if not confirm:
            detail = _("Confirm or change these phrases before you publish: %(phrases)s.")
            phrases = ", ".join(f"“{suspect.phrase[:60]}”" for suspect in suspects[:5])
            raise Conflict("unconfirmed", detail % {"phrases": phrases})
        review.confirm(current, suspects)
    Event.objects.filter(pk=event.pk).update(
        published_version=version.number if version else None,
        published_sections=draft_sections(current) if version else [],
        published_language="",
    )
    event.refresh_from_db()


def is_published(event: Event, draft: Version, sections: list[str]) -> bool:
    """Whether guests see all of the draft. A request that changed nothing makes a version too."""
    if not event.is_published or event.published_language or event.published_sections != sections:
        return False
    if event.published_version == draft.number:
        return True
    shown = event.versions.get(number=event.published_version or 0)
    return (shown.texts, shown.theme) == (draft.texts, draft.theme)


def built_in_sections(version: Version, sections: list[str]) -> list[str]:
    written = {section_of(path) for path in version.texts}
    return [section for section in sections if section not in written]


def _save(
    draft: Version,
    texts: Texts,
    theme: Theme,
    suspects: list[list[str]],
    languages: dict[str, str],
    **record: Any,
) -> Version:
    before, after = draft.texts | draft.theme, texts | theme
    return Version.objects.create(
        event_id=draft.event_id,
        number=draft.number + 1,
        texts=texts,
        theme=theme,
        changed=sorted(key for key in before | after if before.get(key) != after.get(key)),
        suspects=[[path, phrase] for path, phrase in suspects if phrase in texts.get(path, "")],
        languages=languages,
        **{"asked_at": timezone.now(), **record},
    )
