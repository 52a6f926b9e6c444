"""Starting a turn: one transaction checks, reserves and stores, and then a task takes over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, Any

from django.conf import settings
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core import loop
from apps.core.choices import Step
from apps.core.database import fetch
from apps.core.errors import Conflict
from apps.core.process import this_process
from apps.generations import actions
from apps.generations.attempt import Attempt
from apps.providers.capabilities import can_see, serves_one_at_a_time
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.providers.types import Route
from apps.quotas.models import Meter
from apps.sessions import first_syllabus, labels, live, pictures, prompting, reply
from apps.sessions.check import Check
from apps.sessions.context import context_of
from apps.sessions.decision import Mode, Move
from apps.sessions.lifecycle import busy, last_turn, locked, require_active
from apps.sessions.models import Message, Session, Turn
from apps.sessions.plan import Plan
from apps.sessions.runner import take_turn
from apps.sessions.verdict import Verdict, Wish

CONNECT_PAGE = "/welcome"
_SAME_REQUEST = "SELECT id FROM tutoring_turn WHERE request_digest = %s"
# Given the session and its last turn: a new, unsaved turn, or an earlier one that is the answer.
Choice = Callable[[Session, Turn | None], Turn]


@dataclass(frozen=True)
class Asker:
    user: User
    session_id: int
    request_digest: str | None = None  # of the Idempotency-Key
    page_after: int | None = None  # from the chat page: the last message that it shows


def send(asker: Asker, content: str = "", file: IO[bytes] | None = None, **button: Any) -> Turn:
    """Answer a learner's message, or a button: `wish`, with `subtopic_id` or `exercise_id`.

    The same words after a failure are a retry, not a duplicate.
    """

    def choose(session: Session, last: Turn | None) -> Turn:
        _require_idle(last)
        said = _button_text(session, button) if button else ""
        said = content if content.strip() else said
        unanswered = last.user_message if last and not last.assistant_message_id else None
        same_words = unanswered is not None and unanswered.content == said and not picture
        if last and same_words and last.button == (button or None):
            return _again(session, last)
        place = {"cycle": session.cycle_count, "step": session.cycle_step}
        message = Message.objects.create(
            session=session, role=Message.Role.USER, content=said, picture=picture, **place
        )
        return Turn(user_message=message, button=button or None)

    with pictures.stored(file) as picture:
        return _start(asker, choose)


def open_cycle(asker: Asker) -> Turn:
    """The tutor speaks first, once in each cycle and after a goodbye. Asking again replays it."""

    def choose(session: Session, last: Turn | None) -> Turn:
        if last and last.cycle == session.cycle_count and last.move != Move.CLOSE:
            in_cycle = session.turns.filter(cycle=session.cycle_count)
            opening = in_cycle.filter(user_message=None).order_by("-pk").first()
            if opening and (opening.is_running or opening.assistant_message_id):
                return opening
            if opening != last:
                raise Conflict("already_open", _("This cycle has already begun."))
        _require_idle(last)
        return Turn()

    return _start(asker, choose)


def retry(asker: Asker) -> Turn:
    def choose(session: Session, last: Turn | None) -> Turn:
        _require_idle(last)
        if not last or not last.can_be_retried or last.cycle != session.cycle_count:
            raise Conflict("nothing_to_retry", _("The last turn did not fail."))
        return _again(session, last)

    return _start(asker, choose)


def _again(session: Session, last: Turn) -> Turn:
    still_applies = (last.cycle, last.step) == (session.cycle_count, session.cycle_step)
    check_result = last.check_result if still_applies else None
    return Turn(user_message=last.user_message, button=last.button, check_result=check_result)


def _button_text(session: Session, button: dict[str, Any]) -> str:
    """What the transcript shows for it. Another project's subtopic or exercise is not found."""
    project = session.project
    with translation.override(session.lang):
        if button["wish"] == Wish.SKIP and session.mode == Mode.HOMEWORK:
            return _("Leave this one for later.")
        if button["wish"] != Wish.SWITCH:
            return str(labels.BUTTONS[Wish(button["wish"])])
        if session.mode != Mode.HOMEWORK:
            rows = project.subtopics.exclude(title="")
            title = get_object_or_404(rows, pk=button.get("subtopic_id")).title
            return _("Let us work on “%(subtopic)s”.") % {"subtopic": title}
        sheet = project.exercises.filter(sheet=session.exercise.sheet if session.exercise else 0)
        exercise = get_object_or_404(sheet, pk=button.get("exercise_id"))
        number = sheet.filter(pk__lte=exercise.pk).count()
        return _("Let us do exercise %(number)s.") % {"number": number}


def _start(asker: Asker, choose: Choice) -> Turn:
    """A refusal rolls everything back, so it stores nothing and costs nothing."""
    with transaction.atomic():
        session = locked(asker.session_id)
        if session.owner_id != asker.user.pk:
            raise Http404
        if asker.request_digest:
            for (earlier,) in fetch(_SAME_REQUEST, asker.request_digest):
                return Turn.objects.get(pk=earlier)
        require_active(session)
        last = last_turn(session)
        turn = choose(session, last)
        if turn.pk:
            return turn
        _fill_in(turn, session, asker.request_digest)
        try:
            routes = routes_for(asker.user)
        except NoProvider as error:
            return _without_model(turn, error)
        is_retry = last is not None and last.user_message_id == turn.user_message_id
        if turn.user_message and turn.user_message.picture:
            routes = pictures.seeing(routes)
        plan = _plan(asker.user, turn, routes, is_retry)
        plan.renders_page = asker.page_after == plan.context.previous_message_id and not is_retry
        turn.save()
    loop.spawn(take_turn(plan, live.register(turn, plan.action)))
    return turn


def _require_idle(last: Turn | None) -> None:
    if last and last.is_running:
        raise busy()


def _fill_in(turn: Turn, session: Session, request_digest: str | None) -> None:
    if turn.user_message and first_syllabus.is_missing(session):
        first_syllabus.use_placeholder(session)
    turn.session, turn.method = session, session.method
    turn.subtopic = None if first_syllabus.is_missing(session) else session.subtopic
    turn.cycle, turn.step = session.cycle_count, session.cycle_step
    turn.holder, turn.lease_until = this_process(), timezone.now() + live.LEASE
    turn.request_digest = request_digest


def _plan(user: User, turn: Turn, routes: Sequence[Route], is_retry: bool) -> Plan:
    session, route = turn.session, routes[0]
    drafts = first_syllabus.is_missing(session)
    if drafts and route.is_tiny:
        first_syllabus.use_placeholder(session)
        turn.subtopic, drafts = session.subtopic, False
    context = context_of(session, turn.user_message, pictures=can_see(route))
    plan = Plan(turn, context, prompting.prompts_for(context.lesson), is_retry)
    plan.side_by_side = settings.ASYNC_EVALUATION and not serves_one_at_a_time(route)
    if turn.button:
        plan.check = Check(Verdict(wish=Wish(turn.button["wish"]), confidence=1, aided=False))
    elif turn.check_result:
        plan.check = Check.from_stored(turn.check_result)
    elif turn.user_message:
        plan.evaluator_call = prompting.evaluator_call(context.lesson, plan.prompts)
    elif drafts:
        plan.syllabus_call = first_syllabus.draft_call(context)
    is_answer = turn.user_message and not turn.button
    if (
        is_answer
        and session.mode == Mode.LESSON
        and turn.step >= Step.REPEAT
        and not session.offer_end
    ):
        upcoming = plan.next_in_syllabus
        plan.transition_call = prompting.transition_call(context.lesson, plan.prompts, upcoming)
    first = plan.evaluator_call or plan.syllabus_call
    if not first and not plan.transition_call:
        plan.reply = reply.answer(plan) if plan.check else reply.opening(plan)
        first = plan.reply.call
    # Last, since it locks counters that the whole organization shares.
    plan.action = actions.begin(user, Meter.TURNS, routes)
    plan.action.closes_later = True
    turn.reservation = plan.action.reservation
    # Its cost is held now, so that a spent budget is a refusal before any stream opens.
    plan.opened = Attempt.open_ahead(plan.action, first) if first else None
    return plan


def _without_model(turn: Turn, error: NoProvider) -> Turn:
    turn.status, turn.error_code = Turn.Status.FAILED, error.code
    turn.error = f"{error.detail} {settings.BASE_URL}{CONNECT_PAGE}"
    turn.save()
    return turn
