"""One call on one route: breaker, ledger row, the provider with its retries, and the bill."""

import asyncio
import logging
import random
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.database import in_database
from apps.core.errors import AppError
from apps.generations import ledger
from apps.generations.actions import Action, check_budget, with_headroom
from apps.generations.call import Answer, Call, Stopped, Unusable, tokens_in
from apps.generations.models import Generation
from apps.generations.prices import Tariff
from apps.providers import breaker, calls
from apps.providers.capabilities import capabilities_of
from apps.providers.errors import NEED_NEW_SETTINGS, Failure, ProviderError
from apps.providers.types import Finish, Result, Route, Usage
from apps.quotas.refusals import BudgetHeld

logger = logging.getLogger(__name__)
T = TypeVar("T")
Listener = Callable[[str], None]

PAUSES = (0.3, 1.0)  # before the first and the second retry
MAX_WAIT_SECONDS = 10.0  # a longer Retry-After ends the call; with another route at hand, 1 s does


@dataclass
class Attempt:
    action: Action
    route: Route
    call: Call
    tariff: Tariff
    row: Generation
    ticket: breaker.Ticket
    pieces: list[str] = field(default_factory=list)
    sent: bool = False  # the provider has the request, and has not turned it down
    ended_at: datetime | None = None

    @classmethod
    def open(cls, action: Action, route: Route, call: Call) -> "Attempt":
        """Raises OverQuota, BudgetHeld, or ProviderError while the breaker is open."""
        action.close_finished()  # their holds may be the money that this call needs
        ticket = breaker.admit(route)
        if ticket is None:
            raise ProviderError(Failure.PAUSED, route.provider, breaker.seconds_until_trial(route))
        try:
            tariff = action.tariff(route)
            most = tariff.cost(with_headroom(route, call.max_usage))
            row = ledger.open_row(action, route, call.purpose, most, call.likely_input)
        except BaseException:
            breaker.record(ticket, None)
            raise
        return cls(action, route, call, tariff, row, ticket)

    @classmethod
    def open_ahead(cls, action: Action, call: Call) -> "Attempt | None":
        """Open the first call in the caller's transaction, so that a spent budget refuses at once.

        None means that `generate` must open it: it then waits for money or takes another route.
        """
        try:
            return cls.open(action, action.routes[0], call)
        except BudgetHeld:
            return None
        except ProviderError:
            check_budget(action, call.max_usage)
            return None

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    async def run(self, read: Callable[[Result], T], listener: Listener | None) -> Answer[T]:
        """Make the call. However it ends, its row is closed, or else left to its action."""
        result = None
        try:
            result = await self._until_stopped(listener)
            self._require_usable(result.finish)
            value = read(result)
        except Stopped:
            await in_database(self._close, None, self._shared_failure(), stopped=True)
            raise
        except Exception as error:
            failure = error if isinstance(error, AppError) else self._unexpected()
            logger.warning(
                "Call %s to %s failed: %s.", self.row.pk, self.row.provider, failure.code
            )
            await in_database(self._close, result, failure)
            raise failure from None
        self.ended_at = timezone.now()
        if self.action.closes_later:
            self.action.finished.append(partial(self._close, result, None))
        else:
            await in_database(self._close, result, None)
        return Answer(value, result.finish, self.route, self.row.pk, self.row.cost_usd)

    def _require_usable(self, finish: Finish) -> None:
        if finish == Finish.REFUSAL:
            raise ProviderError(Failure.REFUSAL, self.route.provider)
        if finish == Finish.PROMPT_CUT:
            raise ProviderError(Failure.PROMPT_CUT, self.route.provider)
        if finish == Finish.INVALID:
            raise Unusable(_("The model's answer did not have the required form. Try again."))

    async def _until_stopped(self, listener: Listener | None) -> Result:
        # Only this inner task is ever cancelled, so a Stop cannot interrupt the bookkeeping.
        if self.action.stopped:
            raise Stopped
        task = asyncio.ensure_future(self._with_retries(listener))
        self.action.in_flight.add(task)
        try:
            return await task
        except asyncio.CancelledError:
            if self.action.stopped:
                raise Stopped from None
            raise
        finally:
            self.action.in_flight.discard(task)

    async def _with_retries(self, listener: Listener | None) -> Result:
        is_last = self.route == self.action.routes[-1]
        for pause in PAUSES if is_last else PAUSES[:1]:
            try:
                return await self._stream(listener)
            except ProviderError as error:
                wait = error.retry_after or pause * random.uniform(0.7, 1)
                transient = error.is_outage and error.failure != Failure.TIMEOUT
                if self.pieces or not transient or wait > (MAX_WAIT_SECONDS if is_last else 1):
                    raise
            self.sent = False
            await asyncio.sleep(wait)
        return await self._stream(listener)

    async def _stream(self, listener: Listener | None) -> Result:
        result, self.sent = None, True
        async with aclosing(calls.stream(self.call.request(self.route))) as stream:
            async for piece in stream:
                if isinstance(piece, Result):
                    result = piece
                else:
                    self.pieces.append(piece)
                    if listener:
                        listener(piece)
        assert result, "A stream ends with its result, or raises."
        return replace(result, text=self.text)

    def _shared_failure(self) -> ProviderError | None:
        """A provider that served neither the reply nor this call has billed for neither."""
        error = self.action.stopped_by
        if isinstance(error, ProviderError) and error.failure != Failure.REFUSAL:
            return None if self.pieces else error
        return None

    def _unexpected(self) -> AppError:
        logger.exception("A call to %s crashed.", self.route.provider)
        return ProviderError(Failure.SERVER_ERROR, self.route.provider)

    def _close(self, result: Result | None, error: AppError | None, stopped: bool = False) -> None:
        usage = result.usage if result else None
        begun = isinstance(error, ProviderError) and error.had_begun and self.sent
        estimated = usage is None and bool(
            result or self.pieces or begun or (stopped and self.sent and not error)
        )
        if estimated:
            usage = Usage(input=self.call.likely_input, output=tokens_in(self.text))
        cost, guessed = result.cost_usd if result else None, False
        if cost is None:
            cost = self.tariff.cost(usage) if usage else Decimal(0)
            guessed = bool(cost) and self.tariff.is_estimate
        finish = "cancelled" if stopped else result.finish if result else ""
        if isinstance(error, Unusable):  # its words may quote the answer, and staff read the ledger
            error = AppError(error.code, _("The answer did not pass validation."))
        with transaction.atomic():
            outcome = ledger.Outcome(usage or Usage(), cost, finish, estimated, error, guessed)
            ledger.close_row(self.row, outcome, self.ended_at)
        breaker.record(self.ticket, True if result else None if stopped else self._health(error))
        faults = capabilities_of(self.route).faults
        if result:
            faults.pop(self.ticket.breaker_id, None)
        elif isinstance(error, ProviderError) and error.failure in NEED_NEW_SETTINGS:
            faults[self.ticket.breaker_id] = error.failure

    def _health(self, error: AppError | None) -> bool | None:
        if not isinstance(error, ProviderError) or not error.is_outage:
            return None
        # A job backs off by itself, and should not pause everybody's lessons for a minute.
        return None if self.action.run and error.failure == Failure.RATE_LIMIT else False
