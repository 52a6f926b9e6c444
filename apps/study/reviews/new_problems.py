"""From its second review on, a mistake's card is asked as a new problem of the same kind."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.accounts.models import User
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Unusable
from apps.generations.gateway import ask
from apps.jobs.models import UNFINISHED
from apps.jobs.run import Run
from apps.projects.models import Project
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.providers.types import Route
from apps.quotas.refusals import OverQuota
from apps.study import prompt_context
from apps.study.cards.collection import lock
from apps.study.cards.draft import MAX_SIDE_LENGTH, key_of, tidy
from apps.study.models import Card, NewProblem

JOB = "study.problems"
PROBLEMS_PER_CARD, CARDS_PER_CALL, CARDS_PER_JOB = 3, 5, 20
_PAUSE_AFTER_FAILURE = timedelta(hours=1)
_EARLIER_QUESTIONS = 6


class WrittenProblem(BaseModel):
    card: int
    question: str
    answer: str


class WrittenProblems(BaseModel):
    problems: list[WrittenProblem]


def request_problems(card: Card) -> None:
    """If this card has none left, have some written. No review waits for that or fails by it."""
    project = card.project
    if card.origin != Card.Origin.MISTAKE or card.new_problems.exists():
        return
    last = prompt_context.latest_job(project, JOB)
    failed = last and (last.status in UNFINISHED or last.is_partial)
    if last and failed and timezone.now() - last.created_at < _PAUSE_AFTER_FAILURE:
        return
    with suppress(NoProvider, OverQuota):
        if routes := _routes(project.owner):
            payload = {"project": project.pk}
            submit_action(
                project.owner, JOB, payload, routes=routes, subject=project.topic, once=True
            )


def write_problems(run: Run) -> dict[str, Any]:
    """One job serves many cards, so that a sitting costs one generation and not one a card."""
    waiting = _without_problems(prompt_context.project_of(run)).order_by("due_on", "pk")
    ids = run.checkpoint(
        "cards", lambda: list(waiting.values_list("pk", flat=True)[:CARDS_PER_JOB])
    )
    written = 0
    for start in range(0, len(ids), CARDS_PER_CALL):
        run.progress(start, len(ids))
        problems = run.checkpoint(
            f"from {start}", partial(_ask, run, ids[start : start + CARDS_PER_CALL])
        )
        written += run.store(f"stored {start}", partial(_store, run, problems))
    return {"problems": written}


def _routes(user: User) -> list[Route]:
    """Never the tiny model: its answers would be trusted to grade the learner's."""
    return [route for route in routes_for(user) if not route.is_tiny]


def _without_problems(project: Project) -> QuerySet[Card]:
    return project.cards.filter(
        status=Card.Status.ACTIVE, origin=Card.Origin.MISTAKE, new_problems=None
    )


def _ask(run: Run, card_ids: list[int]) -> list[dict[str, Any]]:
    project, routes = prompt_context.project_of(run), _routes(run.user)
    cards = dict(enumerate(_without_problems(project).filter(pk__in=card_ids).order_by("pk"), 1))
    if not (cards and routes):
        return []
    described = [_describe(number, card) for number, card in cards.items()]
    seen = {
        key_of(text) for each in described for text in [each["question"], *each["asked_before"]]
    }

    def check(answer: WrittenProblems) -> None:
        if not _usable(answer, cards, seen):
            detail = _("The model wrote no usable question. Try again.")
            raise Unusable(detail, ["No problem is new and has its card's number and an answer."])

    data = {"topic": project.topic, "cards": described}
    call = prompt_context.call("problems", project, data, 2500, count=PROBLEMS_PER_CARD)
    answer = ask(
        action_of(run, routes), call, WrittenProblems, check=check, repair=True, cached=False
    )
    return _usable(answer.value, cards, seen)


def _describe(number: int, card: Card) -> dict[str, Any]:
    earlier = card.reviews.filter(new_problem=True).order_by("-pk")[:_EARLIER_QUESTIONS]
    return {
        "card": number,
        "question": card.draft.question,
        "answer": card.draft.answer,
        "note": card.extra[:500],
        "asked_before": list(earlier.values_list("question", flat=True)),
    }


def _usable(
    written: WrittenProblems, cards: dict[int, Card], seen: set[str]
) -> list[dict[str, Any]]:
    kept: dict[str, dict[str, Any]] = {}
    for problem in written.problems:
        card, question, answer = (
            cards.get(problem.card),
            tidy(problem.question),
            tidy(problem.answer),
        )
        fits = question and answer and max(len(question), len(answer)) <= MAX_SIDE_LENGTH
        if card and fits and key_of(question) not in seen:
            like = [card.pk, card.question_key, card.answer_key]
            kept.setdefault(
                key_of(question), {"like": like, "question": question, "answer": answer}
            )
    return list(kept.values())


def _store(run: Run, problems: list[dict[str, Any]]) -> int:
    """Those of a card that was edited or deleted meanwhile are dropped."""
    project = prompt_context.project_of(run)
    lock(project)
    cards = _without_problems(project).filter(pk__in=[each["like"][0] for each in problems])
    unchanged = set(cards.values_list("pk", "question_key", "answer_key"))
    return len(
        NewProblem.objects.bulk_create(
            NewProblem(card_id=each["like"][0], question=each["question"], answer=each["answer"])
            for each in problems
            if tuple(each["like"]) in unchanged
        )
    )
