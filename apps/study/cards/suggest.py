"""Having a model suggest cards from the whole of a source, part by part."""

from math import ceil
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.core.errors import AppError
from apps.generations.actions import action_of, submit_action
from apps.generations.gateway import ask
from apps.jobs.models import Job, Status
from apps.jobs.run import Run
from apps.projects.models import Project
from apps.providers.types import Usage
from apps.study import prompt_context
from apps.study.cards import collection
from apps.study.cards.draft import Draft, checked, gives_away, words
from apps.study.cards.sources import Piece, Source, Span, source_of
from apps.study.models import Card
from apps.study.subtopics import subtopics_for

JOB, PART = "study.cards", "study.cards.part"
_FROM_A_SOURCE, _MIN_PER_PART, _MAX_PER_PART = 60, 2, 10


class Suggestion(BaseModel):
    front: str
    back: str | None = ""
    piece: int | None = None
    subtopic: str | None = ""


class Suggestions(BaseModel):
    cards: list[Suggestion]


def most_a_part(parts: int) -> int:
    """Each part gets the same share, so that the end of a source counts as much as its start."""
    return max(_MIN_PER_PART, min(_MAX_PER_PART, ceil(_FROM_A_SOURCE / parts)))


def likely_usage(parts: list[list[Span]]) -> Usage:
    characters = sum(span.end - span.start for part in parts for span in part)
    cards = len(parts) * most_a_part(len(parts) or 1)
    return Usage(input=characters // 4 + 600 * len(parts), output=60 * cards)


def request_cards(project: Project, source: Source) -> Job:
    if not source.parts():
        raise AppError("empty_source", _("There is no text here yet to make cards from."))
    payload = {"project": project.pk, "source": source.kind, "id": source.item.pk}
    url = prompt_context.page("cards", project) + "?status=candidate"
    return submit_action(project.owner, JOB, payload, url=url, subject=source.title, once=True)


def make_cards(run: Run) -> dict[str, Any]:
    """A part that failed is counted as missing; retrying the job runs only those."""
    spans = _source(run).parts()
    shared = {**run.payload, "most": most_a_part(len(spans) or 1)}
    parts = run.gather(PART, ({**shared, "spans": each} for each in spans))
    failed = [part for part in parts if part.status != Status.COMPLETED]
    if failed and len(failed) == len(parts):
        raise AppError(failed[0].error_code, failed[0].error)
    return {
        "suggested": sum((part.result or {}).get("suggested", 0) for part in parts),
        "parts": len(parts),
        "missing_parts": [{"part": part.position + 1, "error": part.error} for part in failed],
    }


def read_part(run: Run) -> dict[str, Any]:
    project, source = prompt_context.project_of(run), _source(run)
    pieces = source.pieces([Span(*span) for span in run.payload["spans"]])
    answer = run.checkpoint("answer", lambda: _ask(run, project, pieces))
    return run.store("stored", lambda: _store(project, source, pieces, answer, run.payload["most"]))


def _store(
    project: Project, source: Source, pieces: list[Piece], answer: dict[str, Any], most: int
) -> dict[str, Any]:
    collection.lock(project)
    named, cards = prompt_context.subtopic_finder(project), []
    taught = subtopics_for(project, (piece.subtopic for piece in pieces))
    common = {"status": Card.Status.CANDIDATE, "from_personal": source.is_personal_in(project)}
    for suggestion in Suggestions.model_validate(answer).cards:
        for draft in _usable(suggestion):
            piece = _piece_behind(draft, suggestion.piece, pieces)
            link = {"origin": source.kind, "source_url": piece.url, "method": piece.method}
            subtopic = taught[piece.subtopic] or named(suggestion.subtopic or "")
            fields = {"subtopic": subtopic, **common, **link}
            cards.append(collection.new_card(project, draft, **fields))
    return {"suggested": len(collection.suggest(project, _spread(cards, most)))}


def _source(run: Run) -> Source:
    try:
        return source_of(run.user, run.payload["source"], run.payload["id"])
    except Http404:
        raise AppError("not_found", _("The source has been deleted."), status=404) from None


def _ask(run: Run, project: Project, pieces: list[Piece]) -> dict[str, Any]:
    made = project.cards.filter(origin=Card.Origin.MISTAKE, source_url__in=[p.url for p in pieces])
    data = {
        "topic": project.topic,
        "goal": project.goal,
        "subtopics": prompt_context.subtopics(project),
        "cards_not_to_repeat": [prompt_context.fact(card) for card in made.order_by("pk")],
        "pieces": [
            {"piece": number, "from": piece.label, "text": piece.text}
            for number, piece in enumerate(pieces, 1)
        ],
    }
    call = prompt_context.call("cards", project, data, 2000, most=run.payload["most"])
    return ask(action_of(run), call, Suggestions, repair=True).value.model_dump()


def _usable(suggestion: Suggestion) -> list[Draft]:
    try:
        drafts = checked(Draft(suggestion.front, suggestion.back or ""))
    except AppError:
        return []
    # "Ser or estar?" may name its answer; a gap whose word stands beside it is no test.
    return [d for d in drafts if not (d.is_cloze and gives_away(d.question, d.answer))]


def _piece_behind(draft: Draft, number: int | None, pieces: list[Piece]) -> Piece:
    if number and 1 <= number <= len(pieces):
        return pieces[number - 1]
    said = set(words(f"{draft.question} {draft.answer}"))
    return max(pieces, key=lambda piece: len(said.intersection(words(piece.text))))


def _spread(cards: list[Card], most: int) -> list[Card]:
    """Of too many cards, keep some from every stretch."""
    if len(cards) <= most:
        return cards
    return [cards[round(index * (len(cards) - 1) / (most - 1))] for index in range(most)]
