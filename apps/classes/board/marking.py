"""What a teacher may change in a pupil's work: a verdict, and the note to them."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.preferences import as_seen_by
from apps.classes.models import Work
from apps.projects import attempts
from apps.projects.models import Attempt, Note
from apps.sessions.models import Turn
from apps.study.cards.collection import delete_cards
from apps.study.models import Card, PracticeAnswer

VERDICTS = [(outcome.value, outcome.label) for outcome in Attempt.Outcome if outcome != "unchecked"]
_TEST_VERDICTS: dict[str, str] = {
    Attempt.Outcome.RIGHT: PracticeAnswer.Verdict.CORRECT,
    Attempt.Outcome.PARTLY: PracticeAnswer.Verdict.ALMOST,
    Attempt.Outcome.WRONG: PracticeAnswer.Verdict.WRONG,
}


@transaction.atomic
def overrule(attempt: Attempt, outcome: str) -> None:
    """The level follows, and so does the verdict that the pupil sees in the lesson or test."""
    project = attempt.subtopic.project
    with as_seen_by(project.owner, project.owner.language or project.lang):
        reason = _("Your teacher marked this answer.")
    if attempt.origin == Attempt.Origin.LESSON:
        _overrule_turns(attempt, outcome, reason)
    elif attempt.origin in (Attempt.Origin.TEST, Attempt.Origin.PLACEMENT):
        answer = PracticeAnswer.objects.filter(pk=attempt.answer_id, project=project)
        answer.update(
            verdict=_TEST_VERDICTS[outcome],
            decided_by=PracticeAnswer.Decider.TEACHER,
            feedback=reason,
            can_retry=False,
        )
    attempts.overrule(attempt, outcome)


def _overrule_turns(attempt: Attempt, outcome: str, reason: str) -> None:
    verdict = {"outcome": outcome, "confidence": 1, "reason": reason, "fallback_used": False}
    for turn in Turn.objects.filter(user_message=attempt.answer_id, evaluation__isnull=False):
        turn.evaluation = {**(turn.evaluation or {}), **verdict}
        if outcome == Attempt.Outcome.RIGHT:
            _forget_mistakes(turn)
        else:
            turn.evidence = ""
        turn.save(update_fields=["evaluation", "mistakes", "evidence"])


def _forget_mistakes(turn: Turn) -> None:
    """The pupil is not to be drilled on a mistake that was none."""
    texts = [mistake["what"] for mistake in turn.mistakes]
    Note.objects.filter(source=f"session:{turn.session_id}", text__in=texts).delete()
    ids = [mistake["card_id"] for mistake in turn.mistakes if mistake.get("card_id")]
    cards = Card.objects.filter(pk__in=ids, origin=Card.Origin.MISTAKE)
    delete_cards(cards.filter(reviews=None))
    cards.update(status=Card.Status.SUSPENDED)
    turn.evaluation = {**(turn.evaluation or {}), "mistakes": [], "mistake": None}
    turn.mistakes = []


def leave_note(teacher: User, work: Work, note: str) -> None:
    """It replaces the earlier one. An empty one removes it."""
    work.note, work.note_by = note, teacher if note else None
    work.save(update_fields=["note", "note_by"])
