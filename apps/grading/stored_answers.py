"""Grading a stored answer, for reviews and practice tests alike."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from apps.core.errors import Conflict
from apps.grading.grade import Decider, Grade, Typed, Verdict, grade
from apps.grading.models import Graded
from apps.quotas.refusals import OverQuota


def grade_of(row: Graded, appeal: bool = False) -> Grade:
    """A used-up quota never stops a review: the learner then compares and decides."""
    project = row.project
    typed = Typed(row.question, row.expected, row.answer, project.lang, project.is_language)
    try:
        return grade(project.owner, typed, appeal)
    except OverQuota as refusal:
        return Grade(Verdict.UNSURE, Decider.NONE, refusal.detail, can_retry=True)


def as_fields(given: Grade) -> dict[str, Any]:
    return asdict(given)


def retried_fields(row: Graded) -> dict[str, Any]:
    """Grade again an answer that the model failed on. It does not spend the appeal."""
    if not row.can_retry or row.verdict != Verdict.UNSURE:
        raise Conflict("no_retry", _("This answer is not waiting for the model."))
    return as_fields(grade_of(row))


def appealed_fields(row: Graded) -> dict[str, object]:
    """One second look. If no model can give it, the verdict stands and the appeal is not spent."""
    if not row.can_appeal:
        raise Conflict("no_appeal", _("This answer cannot be appealed. You can grade it yourself."))
    second = grade_of(row, appeal=True)
    if second.decided_by != Decider.MODEL and second.verdict != Verdict.CORRECT:
        return {"feedback": second.feedback}
    return {**as_fields(second), "appealed": True}
