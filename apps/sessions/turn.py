"""Starting a turn: one transaction checks, reserves and stores, and then a task takes over."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core import loop
from apps.core.errors import Conflict
from apps.core.process import this_process
from apps.generations import actions
from apps.generations.attempt import Attempt
from apps.generations.call import Call
from apps.projects.syllabus import next_subtopic
from apps.providers.errors import NoProvider, ProviderError
from apps.providers.routes import routes_for
from apps.quotas.models import Meter
from apps.sessions import live, prompting, steps
from apps.sessions.context import lesson_of
from apps.sessions.lifecycle import busy, last_turn, locked, require_active
from apps.sessions.models import Message, Session, Turn
from apps.sessions.runner import Plan, take_turn
from apps.sessions.sources import with_sources

CONNECT_PAGE = "/welcome"
# Given the session and its last turn: the message to answer, None to open a cycle, or an
# earlier turn that already is the answer.
Choice = Callable[[Session, Turn | None], Message | Turn | None]


@dataclass(frozen=True)
class Asker:
    user: User
    session_id: int
    request_digest: str | None = None  # of the Idempotency-Key


def send(asker: Asker, content: str) -> Turn:
    """Answer a learner's message. The same words after a failure are a retry, not a duplicate."""

    def choose(session: Session, last: Turn | None) -> Message:
        _require_idle(last)
        unanswered = last.user_message if last and not last.assistant_message_id else None
        if unanswered and unanswered.content == content:
            return unanswered
        place = {"cycle": session.cycle_count, "step": session.cycle_step}
        return Message.objects.create(session=session, role="user", content=content, **place)

    return _start(asker, choose)


def open_cycle(asker: Asker) -> Turn:
    """The tutor speaks first, once in each cycle. Asking again gives that same opening."""

    def choose(session: Session, last: Turn | None) -> Turn | None:
        if last and last.cycle == session.cycle_count:
            in_cycle = session.turns.filter(cycle=session.cycle_count)
            opening = in_cycle.filter(user_message=None).order_by("-pk").first()
            if opening and (opening.is_running or opening.assistant_message_id):
                return opening
            if opening != last:
                raise Conflict("already_open", _("This cycle has already begun."))
        _require_idle(last)
        return None

    return _start(asker, choose)


def retry(asker: Asker) -> Turn:
    def choose(session: Session, last: Turn | None) -> Message | None:
        _require_idle(last)
        if not last or not last.can_be_retried or last.cycle != session.cycle_count:
            raise Conflict("nothing_to_retry", _("The last turn did not fail."))
        return last.user_message

    return _start(asker, choose)


def _start(asker: Asker, choose: Choice) -> Turn:
    """A refusal rolls everything back, so it stores nothing and costs nothing."""
    with transaction.atomic():
        session = locked(asker.session_id)
        if session.owner_id != asker.user.pk:
            raise Http404
        if asker.request_digest:
            for earlier in Turn.objects.filter(request_digest=asker.request_digest):
                return earlier
        require_active(session)
        chosen = choose(session, last_turn(session))
        if isinstance(chosen, Turn):
            return chosen
        turn = _new_turn(session, chosen, asker.request_digest)
        try:
            plan = _plan(asker.user, session, turn)
        except NoProvider as error:
            return _without_model(turn, error)
        turn.save()
    loop.spawn(take_turn(plan, live.register(turn, plan.action)))
    return turn


def _require_idle(last: Turn | None) -> None:
    if last and last.is_running:
        raise busy()


def _new_turn(session: Session, message: Message | None, request_digest: str | None) -> Turn:
    return Turn(
        session=session,
        user_message=message,
        method=session.method,
        subtopic=session.subtopic,
        cycle=session.cycle_count,
        step=session.cycle_step,
        holder=this_process(),
        lease_until=timezone.now() + live.LEASE,
        request_digest=request_digest,
    )


def _plan(user: User, session: Session, turn: Turn) -> Plan:
    routes = routes_for(user)
    lesson = lesson_of(session, turn.user_message)
    prompts = prompting.prompts_for(lesson)
    reply = prompting.reply_call(lesson, prompts, opening=turn.user_message is None)
    answer = turn.user_message.content if turn.user_message else ""
    reply, links = with_sources(reply, session, lesson, answer)
    calls, upcoming = [reply], ""
    if turn.user_message:
        calls.append(prompting.evaluator_call(lesson, prompts))
        if steps.asks_for_transition(lesson.step):
            upcoming = next_subtopic(session.project_id, after=session.subtopic)
            calls.append(prompting.transition_call(lesson, prompts, upcoming))
    # The local model has one slot, and the reply must not queue behind the evaluator.
    together = settings.ASYNC_EVALUATION and not routes[0].is_local
    # Last, since it locks counters that the whole organization shares.
    action = actions.begin(user, Meter.TURNS, routes)
    turn.reservation = action.reservation
    opened = _opened(action, calls if together else calls[:1])
    return Plan(turn, action, lesson, calls, opened, together, upcoming, links)


def _opened(action: actions.Action, calls: list[Call]) -> dict[str, Attempt]:
    """Hold their cost now, so that a spent budget is a refusal before any stream opens."""
    opened = {}
    for call in calls:
        try:
            opened[call.purpose] = Attempt.open(action, action.routes[0], call)
        except ProviderError:  # the breaker is open; the call may yet take another route
            if not opened:
                actions.check_budget(action, call.max_usage)
            break
    return opened


def _without_model(turn: Turn, error: NoProvider) -> Turn:
    turn.status, turn.error_code = Turn.Status.FAILED, error.code
    turn.error = f"{error.detail} {settings.BASE_URL}{CONNECT_PAGE}"
    turn.save()
    return turn
