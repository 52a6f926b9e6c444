"""The search itself: a scan of one learner's rows, which stops once a page is full."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import F, Q, TextChoices
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.console.search import excerpts
from apps.console.search.patterns import patterns_for
from apps.materials.models import Material, Passage
from apps.projects.models import Project, Subtopic
from apps.sessions.models import Message
from apps.study.cards.text import without_media
from apps.study.models import Card

MAX_QUERY_LENGTH, MAX_PAGE = 100, 50
_OF_EACH_KIND, _OF_ONE_KIND = 5, 20


class Kind(TextChoices):
    LESSON = "lesson", _("Lessons")
    CARD = "card", _("Cards")
    MATERIAL = "material", _("Materials")


@dataclass(frozen=True)
class Hit:
    kind: Kind
    project_id: int
    title: str
    url: str
    text: str = ""


@dataclass(frozen=True)
class Result:
    hit: Hit
    words: re.Pattern[str]

    @property
    def excerpt(self) -> str:
        return excerpts.excerpt(self.hit.text, self.words)

    @property
    def highlighted(self) -> SafeString:
        return excerpts.highlighted(self.excerpt, self.words)


@dataclass(frozen=True)
class Group:
    kind: Kind
    results: list[Result]
    has_more: bool


def search(user: User, q: str = "", kind: str = "", page: int = 1) -> list[Group]:
    """What holds every word of `q`: a few of each kind, or more of one. No group is empty."""
    if not (patterns := patterns_for(q)):
        return []
    words = re.compile("|".join(patterns))
    size = _OF_ONE_KIND if kind else _OF_EACH_KIND
    limit, groups = page * size + 1, []
    for each in [Kind(kind)] if kind else Kind:
        hits = list(islice(_FINDERS[each](user, patterns, limit), (page - 1) * size, limit))
        results = [Result(hit, words) for hit in hits[:size]]
        groups.append(Group(each, results, len(hits) > size and page < MAX_PAGE))
    return [group for group in groups if group.results]


def _holding(patterns: Sequence[str], *fields: str) -> Q:
    """Every word, each in any of the fields."""
    return Q(
        *(Q(*((f"{name}__regex", word) for name in fields), _connector=Q.OR) for word in patterns)
    )


def _lessons(user: User, patterns: Sequence[str], limit: int) -> Iterator[Hit]:
    projects = Project.objects.of(user).filter(_holding(patterns, "topic", "goal"))
    for project in projects.order_by("-pk")[:limit]:
        yield Hit(Kind.LESSON, project.pk, project.topic, project.get_absolute_url(), project.goal)

    subtopics = Subtopic.objects.filter(project__owner=user, listed=True, provisional=False)
    subtopics = subtopics.filter(_holding(patterns, "title")).select_related("project")
    for subtopic in subtopics.order_by("-project", "position")[:limit]:
        project, title = subtopic.project, subtopic.title
        yield Hit(Kind.LESSON, project.pk, project.topic, project.get_absolute_url(), title)

    messages = Message.objects.filter(_holding(patterns, "content"), session__owner=user)
    ids = messages.order_by("-pk").values("pk")[:limit]
    found = Message.objects.filter(pk__in=ids).select_related("session__project")
    for message in found.order_by("-pk"):
        project, url = message.session.project, message.session.get_absolute_url()
        yield Hit(Kind.LESSON, project.pk, project.topic, f"{url}#m{message.pk}", message.content)


def _cards(user: User, patterns: Sequence[str], limit: int) -> Iterator[Hit]:
    """Only the question is shown, as in the list of cards: seeing an answer spoils its review."""
    cards = Card.objects.of(user).exclude(status=Card.Status.REJECTED)
    cards = cards.filter(_holding(patterns, "front", "back", "extra")).select_related("project")
    for card in cards.order_by("-pk")[:limit]:
        url, question = reverse("study:card", args=[card.pk]), without_media(card.draft.question)
        yield Hit(Kind.CARD, card.project_id, card.project.topic, url, question)


def _materials(user: User, patterns: Sequence[str], limit: int) -> Iterator[Hit]:
    materials = Material.objects.of(user).select_related("document").defer("document__pictures")
    readable = materials.filter(_holding(patterns, "title"), document__page_count__gt=0)
    for material in readable.order_by("-pk")[:limit]:
        yield Hit(Kind.MATERIAL, material.project_id, material.title, material.get_absolute_url())

    passages = Passage.objects.filter(document__materials__owner=user, is_replaced=False)
    passages = passages.annotate(material_id=F("document__materials"))  # type: ignore[no-redef]
    passages = passages.filter(_holding(patterns, "text", "heading"))
    found = list(passages.order_by(F("material_id").desc(), "page", "pk")[:limit])
    by_id = materials.in_bulk({passage.material_id for passage in found})
    for passage in found:
        if holder := by_id.get(passage.material_id):  # unless it was deleted meanwhile
            passage.material, url = holder, passage.get_absolute_url()
            yield Hit(Kind.MATERIAL, holder.project_id, passage.place(), url, passage.text)


_FINDERS = {Kind.LESSON: _lessons, Kind.CARD: _cards, Kind.MATERIAL: _materials}
