"""A mistake in a session becomes a review, with no model call."""

from datetime import date, timedelta
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from apps.projects.models import Project
from apps.sessions.models import Message, Turn
from apps.study.cards.collection import add_new, new_card
from apps.study.cards.draft import LONGEST_SIDE, Draft, tidy
from apps.study.cards.standalone import question_from
from apps.study.models import Card
from apps.study.reviews.queue import now_for

RETURNS_AFTER = timedelta(days=2)
_MESSAGES_BACK = 4
_QUOTED = 500


def review_mistake(turn: Turn, mistake: str, question: str, correction: str, **kwargs: Any) -> None:
    """Receives `mistake_made`. The same mistake again brings its card forward instead."""
    session, project = turn.session, turn.session.project
    with translation.override(session.lang):
        draft = _draft(turn, mistake, _asked(turn) or [question], correction)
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
    same_answer = project.cards.filter(answer_key=card.answer_key).values_list("pk", "front")
    earlier = [pk for pk, front in same_answer if draft.front.startswith(front)]
    if earlier:
        Card.objects.filter(pk__in=earlier).exclude(due_on__lte=due_on).update(due_on=due_on)
    else:
        add_new(project, [card])


def _due_on(project: Project) -> date:
    """Two days later, unless the exam comes first."""
    today = now_for(project.owner).date()
    if project.target_date and today <= project.target_date <= today + RETURNS_AFTER:
        return max(today, project.target_date - timedelta(days=1))
    return today + RETURNS_AFTER


def _asked(turn: Turn) -> list[str]:
    before = turn.session.messages.filter(pk__lt=turn.user_message_id or 0, cycle=turn.cycle)
    tutor = before.filter(role=Message.Role.ASSISTANT).order_by("-pk")
    return list(tutor.values_list("content", flat=True)[:_MESSAGES_BACK])


def _draft(turn: Turn, mistake: str, asked: list[str], correction: str) -> Draft:
    """The mistake and the tutor's reply would give the answer away, so they go on the back."""
    said = turn.user_message.content[:_QUOTED] if turn.user_message else ""
    reply = turn.assistant_message.content[:_QUOTED] if turn.assistant_message else ""
    warning = _("The mistake to avoid: %(mistake)s") % {"mistake": mistake}
    front, extra = question_from(asked, correction), [warning] if correction else []
    if front:
        extra.insert(0, _("In the session you answered: “%(answer)s”") % {"answer": said})
    else:  # the learner spoke first
        topic = turn.subtopic or turn.session.project.topic
        front = _("%(topic)s. You wrote: “%(answer)s” What is wrong with that?")
        front %= {"topic": topic, "answer": said}
    back = correction or f"{warning}\n\n{reply}"
    return Draft(_literal(front), _literal(back), _literal("\n".join(extra)))


def _literal(text: str) -> str:
    return tidy(text).replace("{{c", "{ {c").replace("{{C", "{ {C")[:LONGEST_SIDE]
