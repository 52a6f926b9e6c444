"""What a model is told about a project when it writes cards, questions or a guide."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.core.choices import Language
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.call import Call
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.materials.search import passages_of, search
from apps.projects.models import Project, Subtopic
from apps.projects.notes import latest_notes
from apps.projects.syllabus import MAX_SUBTOPICS, key_of
from apps.prompts.library import prompt
from apps.providers.types import Message
from apps.study.cards.models import SEALED
from apps.study.models import Card
from apps.study.progress.mastery import mastery_map

_EXCERPT = 1000
_PASSAGES, _CARDS, _SUMMARIES = 10, 20, 10


def page(name: str, project: Project) -> str:
    return reverse(f"study:{name}", args=[project.pk])


def project_of(run: Run) -> Project:
    project = Project.objects.of(run.user).filter(pk=run.payload["project"]).first()
    if project is None:
        raise AppError("not_found", _("The project has been deleted."), status=404)
    return project


def latest_job(project: Project, kind: str) -> Job | None:
    jobs = Job.objects.filter(owner=project.owner_id, kind=kind, payload__project=project.pk)
    return jobs.order_by("pk").last()


def call(purpose: str, project: Project, data: object, max_tokens: int, **values: object) -> Call:
    system = prompt(f"study.{purpose}", language=Language(project.lang).label, **values)
    return Call(purpose, system, [Message("user", quoted("project", data))], max_tokens)


def subtopics(project: Project) -> list[str]:
    return [row.title for row in mastery_map(project) if row.title][:MAX_SUBTOPICS]


def subtopic_finder(project: Project) -> Callable[[str], Subtopic | None]:
    """Finds the subtopic that a model named, or none if it made one up."""
    known = {row.key: row for row in mastery_map(project) if row.title}
    return lambda title: known.get(key_of(title))


def about(project: Project) -> dict[str, Any]:
    return {
        "topic": project.topic,
        "goal": project.goal,
        "subtopics": subtopics(project),
        "known_mistakes": latest_notes(project.pk),
        "recent_lessons": [text[:400] for text in summaries(project, _SUMMARIES)],
    }


def summaries(project: Project, most: int | None) -> list[str]:
    """Of the latest completed cycles, oldest first."""
    sessions = project.sessions.order_by("-pk").values_list("summaries", flat=True)
    cycles = (cycle for cycles in sessions.iterator() for cycle in reversed(cycles))
    texts = (": ".join(filter(None, [c["subtopic"], c["summary"]])) for c in cycles if c["summary"])
    return list(islice(texts, most))[::-1]


def spread_of_sources(project: Project) -> list[str]:
    """Excerpts from the beginning to the end of the materials, and some of the cards."""
    passages = _evenly(passages_of(project), _PASSAGES)
    cards = _evenly(project.cards.filter(~SEALED, status=Card.Status.ACTIVE).order_by("pk"), _CARDS)
    return [passage.text[:_EXCERPT] for passage in passages] + [fact(card) for card in cards]


def sources_on(project: Project, titles: list[str], most: int = 3) -> list[str]:
    passages = [passage for title in titles for passage in search(project, title, most=most)]
    cards = project.cards.filter(~SEALED, status=Card.Status.ACTIVE, subtopic__title__in=titles)[
        :_CARDS
    ]
    texts = dict.fromkeys(passage.text[:_EXCERPT] for passage in passages)
    return [*texts, *map(fact, cards)]


def material_texts(project: Project) -> Iterator[tuple[str, str]]:
    return ((material.title, material.text()) for material in project.materials.order_by("pk"))


def fact(card: Card) -> str:
    return f"{card.draft.question[:200]} → {card.draft.answer[:100]}"


def _evenly(rows: QuerySet[Any], most: int) -> QuerySet[Any]:
    ids = list(rows.values_list("pk", flat=True))
    return rows.filter(pk__in=ids[:: -max(1, ceil(len(ids) / most))])
