"""One project's cards in other people's projects."""

from collections.abc import Container, Iterable

from django.db import transaction
from django.db.models import Count

from apps.projects.models import Project
from apps.study.cards import media
from apps.study.cards.collection import delete_cards
from apps.study.cards.incoming import Entry, Imported
from apps.study.cards.merge import batches, merge
from apps.study.models import Card
from apps.study.subtopics import title_of


def share_cards(source: Project, projects: Iterable[Project]) -> None:
    """Bring each project's copies up to date, matched by guid. No schedule is read or changed."""
    cards = source.cards.filter(status__in=[Card.Status.ACTIVE, Card.Status.SUSPENDED])
    entries = [
        Entry(
            card.draft,
            title_of(card.subtopic),
            card.guid,
            card.edited_at,
            paused=card.status == Card.Status.SUSPENDED,
        )
        for card in cards.exclude(origin=Card.Origin.MISTAKE)
        .select_related("subtopic")
        .order_by("pk")
    ]
    _hand_over(source, entries, projects)


def pass_on_cards(classmates: Iterable[int], project: Project, titles: Container[str]) -> None:
    """With the teacher's project gone, take its cards from the fullest of these projects' copies.

    A pupil can rename a subtopic that is not among `titles`, so such a one is not passed on.
    """
    copies = Card.objects.filter(origin=Card.Origin.SHARED, paused_at_source=False)
    counts = copies.filter(project__in=classmates).values("project").annotate(count=Count("pk"))
    fullest = counts.order_by("-count", "project").values_list("project", flat=True).first()
    source = Project.objects.filter(pk=fullest or 0).exclude(pk=project.pk).first()
    if source is None:
        return
    entries = []
    for card in copies.filter(project=source).select_related("subtopic").order_by("pk"):
        title = title_of(card.subtopic) if title_of(card.subtopic) in titles else ""
        entries.append(Entry(card.draft, title, card.guid, card.edited_at))
    _hand_over(source, entries, [project])


def _hand_over(source: Project, entries: list[Entry], projects: Iterable[Project]) -> None:
    named = {name for entry in entries for name in entry.draft.media}
    for project in projects:
        _withdraw(project, entries)
        names = media.share((row for row in source.card_media.all() if row.name in named), project)
        for batch in batches(entries):
            renamed = [entry._replace(draft=media.renamed(entry.draft, names)) for entry in batch]
            merge(project, renamed, Imported(), Card.Origin.SHARED)
        media.delete_unused(project.pk)


def release_cards(project_ids: Iterable[int]) -> None:
    """The copies become the learner's own: to read, edit and delete."""
    copies = Card.objects.filter(project__in=project_ids, origin=Card.Origin.SHARED)
    copies.update(origin=Card.Origin.KEPT)


def reclaim_cards(project_ids: Iterable[int]) -> None:
    """Undo `release_cards`."""
    copies = Card.objects.filter(project__in=project_ids, origin=Card.Origin.KEPT)
    copies.update(origin=Card.Origin.SHARED)


def _withdraw(project: Project, entries: list[Entry]) -> None:
    """A copy of a card that is gone goes too, or is paused if it has been answered."""
    kept = {entry.guid for entry in entries}
    copies = project.cards.filter(origin=Card.Origin.SHARED).values_list("pk", "guid")
    for ids in batches([pk for pk, guid in copies if guid not in kept]):
        gone = Card.objects.filter(pk__in=ids)
        with transaction.atomic():
            delete_cards(gone.filter(reviews=None))
            gone.filter(paused_at_source=False).update(
                status=Card.Status.SUSPENDED, paused_at_source=True
            )
