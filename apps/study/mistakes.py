"""A mistake in a session becomes a review, with no model call."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.projects.models import Project, Subtopic
from apps.sessions.access import is_confidential
from apps.sessions.models import Turn
from apps.study.cards.collection import lock, new_card
from apps.study.cards.draft import MAX_SIDE_LENGTH, Draft, tidy
from apps.study.models import Card
from apps.study.reviews.queue import now_for
from apps.study.subtopics import title_of

RETURNS_AFTER = timedelta(days=2)
_QUOTED = 500


@transaction.atomic
def review_mistake(
    turn: Turn,
    mistake: str,
    question: str,
    correction: str,
    subtopic: Subtopic | None = None,
    **kwargs: Any,
) -> int:
    """Receives `mistake_made`, and returns the card's id. A question has only one card."""
    session, project = turn.session, turn.session.project
    with translation.override(session.lang):
        draft = _draft(turn, title_of(subtopic) or project.topic, mistake, question, correction)
    card = new_card(
        project,
        draft,
        origin=Card.Origin.MISTAKE,
        source_url=f"{session.get_absolute_url()}#m{turn.user_message_id}",
        from_personal=is_confidential(session),
        subtopic=subtopic if title_of(subtopic) else None,
        method=turn.method,
        due_on=_due_on(project),
    )
    lock(project)
    if earlier := project.cards.filter(question_key=card.question_key).first():
        _bring_forward(earlier, _due_on(project))
        return earlier.pk
    card.save()
    return card.pk


def due_dates(card_ids: Iterable[int], **kwargs: Any) -> dict[int, date | None]:
    """Receives `cards_asked`: when those of these cards that are still in review come back."""
    cards = Card.objects.filter(pk__in=list(card_ids), status=Card.Status.ACTIVE)
    return dict(cards.values_list("pk", "due_on"))


def _bring_forward(card: Card, due_on: date) -> None:
    """A suggestion that was still waiting is accepted; what the learner set aside stays so."""
    if card.status == Card.Status.CANDIDATE:
        card.status = Card.Status.ACTIVE
    card.due_on, card.seen_at = min(card.due_on or due_on, due_on), timezone.now()
    card.save(update_fields=["status", "due_on", "seen_at"])


def _due_on(project: Project) -> date:
    """Two days later, unless the exam comes first."""
    today = now_for(project.owner).date()
    if project.target_date and today <= project.target_date <= today + RETURNS_AFTER:
        return max(today, project.target_date - timedelta(days=1))
    return today + RETURNS_AFTER


def _draft(turn: Turn, topic: str, mistake: str, question: str, correction: str) -> Draft:
    """The mistake and the tutor's reply would give the answer away, so they go on the back."""
    said = turn.user_message.content[:_QUOTED] if turn.user_message else ""
    reply = turn.assistant_message.content[:_QUOTED] if turn.assistant_message else ""
    warning = _("The mistake to avoid: %(mistake)s") % {"mistake": mistake}
    front, extra = question, [warning] if correction else []
    if front:
        extra.insert(0, _("In the session you answered: “%(answer)s”") % {"answer": said})
    else:  # the tutor had asked nothing
        front = _("%(topic)s. You wrote: “%(answer)s” What is wrong with that?")
        front %= {"topic": topic, "answer": said}
    back = correction or f"{warning}\n\n{reply}"
    return Draft(_literal(front), _literal(back), _literal("\n".join(extra)))


def _literal(text: str) -> str:
    return tidy(text).replace("{{c", "{ {c").replace("{{C", "{ {C")[:MAX_SIDE_LENGTH]
