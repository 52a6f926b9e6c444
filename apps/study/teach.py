"""“Teach me this”: a lesson on one missed review or test answer."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.errors import Conflict
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Session
from apps.study.cards.collection import lock
from apps.study.cards.models import PERSONAL_CARD
from apps.study.models import PracticeAnswer, Review
from apps.study.questions.practice import require_graded


@transaction.atomic
def teach(row: Review | PracticeAnswer) -> Session:
    """Asking again while that lesson is open leads back to it."""
    if isinstance(row, PracticeAnswer):
        require_graded(row.test)
    if not row.is_missed:
        raise Conflict("not_missed", _("You got this one right. Study its subtopic instead."))
    project = row.project
    focus = {"question": row.question, "answer": row.answer, "expected": row.expected}
    lock(project)
    open_lessons = project.sessions.filter(ended_at=None, focus__isnull=False)
    if same := [session for session in open_lessons if session.focus == focus]:
        return same[0]
    personal_cards = project.cards.filter(PERSONAL_CARD)
    is_personal = isinstance(row, Review) and personal_cards.filter(pk=row.card_id).exists()
    return start_session(
        project, subtopic_id=row.subtopic_id, focus=focus, from_personal=is_personal
    )
