"""The way to a model: route → cache → breaker → call → validation → ledger.

`generate` is for code on the event loop. `ask` and `complete` are the same for views, jobs and
commands, which must not be inside a transaction.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.core.database import in_database
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations import cache, ledger
from apps.generations.actions import Action
from apps.generations.attempt import Attempt, Listener
from apps.generations.call import Answer, Call, Unusable
from apps.generations.json_parsing import read_as
from apps.generations.prices import Tariff
from apps.generations.waiting import wait_or_postpone, when_money_is_free
from apps.prompts.library import prompt
from apps.providers import breaker, calls
from apps.providers.errors import ProviderError
from apps.providers.routes import configured_providers
from apps.providers.types import Finish, Message, Result, Route, Usage
from apps.quotas.refusals import OverQuota

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


async def generate(
    action: Action, call: Call, listener: Listener | None = None, opened: Attempt | None = None
) -> Answer[str]:
    """The model's text as it comes, never cached. `opened` is an attempt begun ahead of time."""

    async def on(route: Route) -> Answer[str]:
        attempt = opened if opened and opened.route == route else await _open(action, route, call)
        try:
            return await attempt.run(_nonempty_text if listener else _text, listener)
        except ProviderError as error:
            if listener and attempt.pieces:
                raise _NoFallback(error) from None
            raise

    return await _first_that_answers(action, on)


def complete(action: Action, call: Call) -> Answer[str]:
    """The model's text, never cached."""
    if action.run:
        action.run.check()
    return wait_or_postpone(action, generate(action, call))


def ask(
    action: Action,
    call: Call,
    shape: type[M],
    *,
    check: Callable[[M], None] | None = None,
    repair: bool = False,
    fresh: bool = False,
    cached: bool = True,
) -> Answer[M]:
    """An answer that is a valid `shape`, from the cache if it is there.

    `check` raises Unusable for what pydantic cannot see; it runs on the event loop, so it must
    not touch the database. With `repair`, the model gets one chance to mend its answer. `fresh`
    skips the cached answer and replaces it.
    """
    if action.run:
        action.run.check()
    call = replace(call, schema=call.schema or shape.model_json_schema())

    def read(result: Result) -> M:
        if result.finish == Finish.LENGTH:  # mended JSON would pass for a whole answer
            raise Unusable(_("The model ran out of room before it finished. Try again."))
        value = read_as(shape, result.text)
        if check:
            check(value)
        return value

    async def on(route: Route) -> Answer[M]:
        if cached and not fresh and (hit := await in_database(_recall, action, route, call, read)):
            return hit
        answer, text = await _validated(action, route, call, read, repair)
        if cached:
            await in_database(cache.remember, cache.cache_key(action.user, route, call), text)
        return answer

    return wait_or_postpone(action, _first_that_answers(action, on))


def prepare_providers() -> None:
    """Load the SDKs and price lists of the providers in use, and no others. It takes seconds."""
    names = configured_providers()
    calls.warm_up(names)
    for name in names:
        Tariff(name, "").cost(Usage())
    breaker.states()


class _NoFallback(Exception):
    """A failure after the user has seen text: another provider's words could not continue it."""


class _Empty(Unusable):
    """A reply with no text is a failure before the first token, so the next provider is asked."""


async def _first_that_answers(action: Action, on: Callable[[Route], Awaitable[T]]) -> T:
    failures: list[AppError] = []
    for route in action.routes:
        try:
            return await on(route)
        except (ProviderError, OverQuota, _Empty) as error:
            failures.append(error)
        except _NoFallback as final:
            raise final.args[0] from None
    raise failures[0]


async def _open(action: Action, route: Route, call: Call) -> Attempt:
    return await when_money_is_free(action, partial(Attempt.open, action, route, call))


def _text(result: Result) -> str:
    return result.text


def _nonempty_text(result: Result) -> str:
    if not result.text.strip():
        raise _Empty(_("The model sent an empty answer. Try again."))
    return result.text


def _recall(
    action: Action, route: Route, call: Call, read: Callable[[Result], T]
) -> Answer[T] | None:
    text = cache.recall(cache.cache_key(action.user, route, call))
    if text is None:
        return None
    try:
        value = read(Result(text, Finish.STOP))
    except Unusable:
        return None
    row = ledger.record_cache_hit(action, call.purpose)
    return Answer(value, Finish.STOP, route, row.pk, Decimal(0), cached=True)


async def _validated(
    action: Action, route: Route, call: Call, read: Callable[[Result], T], repair: bool
) -> tuple[Answer[T], str]:
    first = await _open(action, route, call)
    try:
        return await first.run(read, None), first.text
    except Unusable as unusable:
        if not repair:
            raise
        problems = quoted("problems", unusable.problems)
    request = await in_database(prompt, "generations.repair", problems=problems)
    exchange = [Message("assistant", first.text or "{}"), Message("user", request)]
    second = await _open(action, route, replace(call, messages=[*call.messages, *exchange]))
    answer = await second.run(read, None)
    if answer.cost_usd is not None:
        answer = replace(answer, cost_usd=answer.cost_usd + (first.row.cost_usd or 0))
    return answer, second.text
