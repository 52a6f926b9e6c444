"""A mistake in a session becomes a review, with no model call."""

from datetime import date, timedelta
from typing import Any

from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from apps.projects.models import Project
from apps.sessions.models import Session, Turn
from apps.study.cards.collection import add_new, new_card
from apps.study.cards.draft import MAX_SIDE_LENGTH, Draft, tidy
from apps.study.models import Card
from apps.study.reviews.queue import now_for

RETURNS_AFTER = timedelta(days=2)
_QUOTED = 500


def review_mistake(turn: Turn, mistake: str, question: str, correction: str, **kwargs: Any) -> None:
    """Receives `mistake_made`. The same mistake again brings its card forward instead."""
    session, project = turn.session, turn.session.project
    with translation.override(session.lang):
        draft = _draft(turn, mistake, question, correction)
    due_on = _due_on(project)
    card = new_card(
        project,
        draft,
        origin=Card.Origin.MISTAKE,
        source_url=f"{session.get_absolute_url()}#m{turn.user_message_id}",
        subtopic=turn.subtopic,
        method=turn.method,
        due_on=due_on,
    )
    same = Q(front=card.front) | Q(pk=_card_of_open_task(session))
    earlier = project.cards.filter(same, answer_key=card.answer_key)
    if earlier.exists():
        earlier.exclude(due_on__lte=due_on).update(due_on=due_on)
    else:
        add_new(project, [card])


def _card_of_open_task(session: Session) -> int | None:
    """A second wrong try at one task has the same answer, though it may be asked in new words."""
    cards = session.project.cards.filter(source_url__startswith=f"{session.get_absolute_url()}#")
    if last := cards.filter(origin=Card.Origin.MISTAKE).order_by("pk").last():
        since = session.turns.filter(created_at__gt=last.created_at, evaluation__advance=True)
        if all(turn.evaluation and turn.evaluation["mistake"] for turn in since):
            return last.pk
    return None


def _due_on(project: Project) -> date:
    """Two days later, unless the exam comes first."""
    today = now_for(project.owner).date()
    if project.target_date and today <= project.target_date <= today + RETURNS_AFTER:
        return max(today, project.target_date - timedelta(days=1))
    return today + RETURNS_AFTER


def _draft(turn: Turn, mistake: str, question: str, correction: str) -> Draft:
    """The mistake and the tutor's reply would give the answer away, so they go on the back."""
    said = turn.user_message.content[:_QUOTED] if turn.user_message else ""
    reply = turn.assistant_message.content[:_QUOTED] if turn.assistant_message else ""
    warning = _("The mistake to avoid: %(mistake)s") % {"mistake": mistake}
    front, extra = question, [warning] if correction else []
    if front:
        extra.insert(0, _("In the session you answered: “%(answer)s”") % {"answer": said})
    else:  # the tutor had asked nothing
        topic = turn.subtopic or turn.session.project.topic
        front = _("%(topic)s. You wrote: “%(answer)s” What is wrong with that?")
        front %= {"topic": topic, "answer": said}
    back = correction or f"{warning}\n\n{reply}"
    return Draft(_literal(front), _literal(back), _literal("\n".join(extra)))


def _literal(text: str) -> str:
    return tidy(text).replace("{{c", "{ {c").replace("{{C", "{ {C")[:MAX_SIDE_LENGTH]
