"""The host's own questions on the answer form: defining, answering and adding them up.

An event holds a list of `{id, label, kind, options}`. A household's answer is a text, one of the
options, or for `per_person` the number of people for each option.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.errors import AppError
from apps.core.quoting import storable
from apps.invitations.models import Event, Household
from apps.invitations.voice import voice_of

Question = dict[str, Any]
Answers = dict[str, Any]

MAX_QUESTIONS = 8
MAX_OPTIONS = 10
MAX_LABEL_LENGTH = 120
MAX_ANSWER_LENGTH = 500


class Kind(models.TextChoices):
    TEXT = "text", gettext_lazy("Their own words")
    CHOICE = "choice", gettext_lazy("One option for the household")
    PER_PERSON = "per_person", gettext_lazy("One option for each person")


def set_questions(event: Event, rows: list[Question]) -> None:
    """A question keeps its answers while its id, or else its label, and its kind stay the same."""
    if len(rows) > MAX_QUESTIONS:
        detail = _("Ask at most %(count)d questions.")
        raise AppError("too_many_questions", detail % {"count": MAX_QUESTIONS})
    unused, event.questions = list(event.questions), []
    for row in rows:
        key = "id" if row.get("id") else "label"
        same = next((q for q in unused if (q[key], q["kind"]) == (row[key], row["kind"])), None)
        if same:
            unused.remove(same)
        question = {"id": same["id"] if same else get_random_string(8), "label": row["label"]}
        event.questions.append(question | {"kind": row["kind"], "options": _options(row)})
    if unused:
        _forget_answers(event)


def answers_in(event: Event, sent: Mapping[str, Any]) -> Answers:
    """From the guests' form. Options go by their text, in case the host has reordered them."""
    answers: Answers = {}
    for question in event.questions:
        name = f"q-{question['id']}"
        if question["kind"] == Kind.PER_PERSON:
            typed = {
                option: sent.get(f"{name}-{option}", "").strip() for option in question["options"]
            }
            value: Any = {
                o: int(n) for o, n in typed.items() if n.isdecimal() and len(n) < 9 and int(n)
            }
        else:
            value = storable(sent.get(name, "")).replace("\r\n", "\n").strip()
        if value and (question["kind"] != Kind.CHOICE or value in question["options"]):
            answers[question["id"]] = value
    return answers


def checked_answers(event: Event, answers: Answers, attending: int) -> Answers:
    if not attending:
        return {}
    for question in event.questions:
        value = answers.get(question["id"], "")
        if isinstance(value, dict) and sum(value.values()) > attending:
            detail = voice_of(event).words["too_many_chosen"]
            raise AppError("too_many_chosen", detail.replace("{question}", question["label"]))
        if len(value) > MAX_ANSWER_LENGTH:
            detail = _("Keep each answer under %(count)d characters.")
            raise AppError("answer_too_long", detail % {"count": MAX_ANSWER_LENGTH})
    return answers


def fields_for(event: Event, answers: Answers) -> list[dict[str, Any]]:
    """What the guests' form needs to draw each question."""
    fields = []
    for question in event.questions:
        value = answers.get(question["id"], "")
        counts = value if isinstance(value, dict) else {}
        options = [(option, counts.get(option, "")) for option in question["options"]]
        fields.append(
            question | {"name": f"q-{question['id']}", "value": value, "options": options}
        )
    return fields


def answers_of(event: Event, household: Household) -> list[tuple[str, str]]:
    """Each question's label, with this household's answer as text."""
    return [(q["label"], _as_text(household.answers.get(q["id"], ""))) for q in event.questions]


def totals(event: Event) -> list[dict[str, Any]]:
    """Among those who are coming. An option that was removed is listed while anyone has it."""
    coming = event.households.filter(attending__gt=0).order_by("pk")
    rows = list(coming.values_list("name", "attending", "answers")) if event.questions else []
    return [_total(question, rows) for question in event.questions]


def _total(question: Question, rows: list[tuple[str, Any, Answers]]) -> dict[str, Any]:
    counts, texts = Counter(dict.fromkeys(question["options"], 0)), []
    unanswered = 0  # people for `per_person`, else households
    for name, attending, answers in rows:
        value = answers.get(question["id"])
        if question["kind"] == Kind.PER_PERSON:
            counts.update(value or {})
            unanswered += max(0, attending - sum((value or {}).values()))
        elif not value:
            unanswered += 1
        elif question["kind"] == Kind.CHOICE:
            counts[value] += 1
        else:
            texts.append({"household": name, "text": value})
    options = [{"option": option, "count": count} for option, count in counts.items()]
    return question | {"options": options, "texts": texts, "unanswered": unanswered}


def _as_text(value: Any) -> str:
    return "; ".join(f"{o}: {n}" for o, n in value.items()) if isinstance(value, dict) else value


def _options(row: Question) -> list[str]:
    if row["kind"] == Kind.TEXT:
        return []
    options = list(dict.fromkeys(filter(None, (" ".join(o.split()) for o in row["options"]))))
    if not 2 <= len(options) <= MAX_OPTIONS or max(map(len, options)) > MAX_LABEL_LENGTH:
        detail = _("“%(question)s” needs from 2 to %(count)d short options.")
        raise AppError("invalid_options", detail % {"question": row["label"], "count": MAX_OPTIONS})
    return options


def _forget_answers(event: Event) -> None:
    """Those to questions that are gone: they may be about someone's health."""
    asked = {question["id"] for question in event.questions}
    households = list(event.households.select_for_update().exclude(answers={}))
    for household in households:
        household.answers = {key: value for key, value in household.answers.items() if key in asked}
    Household.objects.bulk_update(households, ["answers"], 200)
