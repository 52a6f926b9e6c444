"""A project's study questions: the learner's own, and those that a model writes."""

import re
from typing import Any, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.core.errors import AppError
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Unusable
from apps.generations.gateway import ask
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.projects.models import TITLE_LENGTH, Project
from apps.study import prompt_context
from apps.study.cards import cloze
from apps.study.cards.collection import lock
from apps.study.cards.draft import MAX_SIDE_LENGTH, gives_away, key_of, tidy
from apps.study.models import Question
from apps.study.subtopics import requested_title, subtopic_for

JOB = "study.questions"
USUAL_COUNT, MAX_AT_ONCE, MAX_OWN = 12, 30, 500
_BLANK = re.compile(r"_{2,}|\[(?:…|\.\.\.)\]")


class Written(BaseModel):
    kind: Literal["open", "fill_blank", "explain", "compare"]
    difficulty: Literal["easy", "medium", "hard"]
    subtopic: str = ""
    question: str
    answer: str


class WrittenQuestions(BaseModel):
    questions: list[Written]


@transaction.atomic
def save_question(question: Question, **fields: Any) -> Question:
    """From now on the question is the learner's, and no regeneration touches it."""
    if not question.pk and question.project.questions.filter(edited=True).count() >= MAX_OWN:
        detail = _("A project holds at most %(most)s questions of your own. Delete some first.")
        raise AppError("too_many_questions", detail % {"most": MAX_OWN})
    lock(question.project)
    title = requested_title(question.project, fields, question.subtopic)
    question.subtopic = subtopic_for(question.project, title)
    for name in fields.keys() - {"subtopic", "subtopic_id"}:
        setattr(question, name, fields[name])
    question.edited = True
    question.save()  # also brings it back if a regeneration removed it a moment ago
    return question


def request_questions(project: Project, count: int = USUAL_COUNT) -> Job:
    payload = {"project": project.pk, "count": count}
    url = prompt_context.page("practice", project)
    return submit_action(project.owner, JOB, payload, url=url, subject=project.topic, once=True)


def write_questions(run: Run) -> dict[str, Any]:
    """The old questions go only when the new ones are there."""
    project = prompt_context.project_of(run)
    written = run.checkpoint("questions", lambda: _ask(run, project))
    return run.store("stored", lambda: _replace(prompt_context.project_of(run), written))


def _ask(run: Run, project: Project) -> list[dict[str, str]]:
    count = run.payload["count"]
    kept = project.questions.filter(edited=True).order_by("-pk").values_list("text", flat=True)
    data = prompt_context.about(project) | {
        "sources": prompt_context.spread_of_sources(project),
        "questions_not_to_repeat": [text[:200] for text in kept[:20]],
    }
    call = prompt_context.call("questions", project, data, 600 + 200 * count, count=count)

    def check(answer: WrittenQuestions) -> None:
        if not any(map(_usable, answer.questions)):
            detail = _("The model wrote no usable question. Try again.")
            raise Unusable(
                detail, ["No question has a text and an answer that it does not reveal."]
            )

    fresh = project.questions.exists()
    answer = ask(action_of(run), call, WrittenQuestions, check=check, repair=True, fresh=fresh)
    return list(filter(None, map(_usable, answer.value.questions)))[:count]


def _usable(written: Written) -> dict[str, str] | None:
    text = tidy(cloze.rewritten(written.question, lambda gap: "_____"))
    answer, kind = tidy(written.answer), written.kind
    if not (text and answer) or max(len(text), len(answer)) > MAX_SIDE_LENGTH:
        return None
    if kind == Question.Kind.FILL_BLANK and (not _BLANK.search(text) or gives_away(text, answer)):
        return None
    subtopic = tidy(written.subtopic)[:TITLE_LENGTH]
    labels = {"kind": kind, "difficulty": written.difficulty, "subtopic": subtopic}
    return {"text": text, "answer": answer, **labels}


@transaction.atomic
def _replace(project: Project, written: list[dict[str, str]]) -> dict[str, Any]:
    lock(project)
    project.questions.filter(edited=False).delete()
    kept = {key_of(text) for text in project.questions.values_list("text", flat=True)}
    named = prompt_context.subtopic_finder(project)
    new = {
        key_of(fields["text"]): Question(
            project=project, owner=project.owner, **fields | {"subtopic": named(fields["subtopic"])}
        )
        for fields in written
    }
    added = Question.objects.bulk_create(new[key] for key in new if key not in kept)
    return {"added": len(added), "kept": len(kept)}
