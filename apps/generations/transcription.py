"""Speech to text, metered like any other call. Neither the sound nor its words are kept."""

from decimal import Decimal
from functools import partial

from apps.accounts.models import User
from apps.core import loop
from apps.core.errors import AppError
from apps.core.quoting import storable
from apps.generations import ledger
from apps.generations.actions import Action, acting
from apps.generations.call import Answer
from apps.generations.waiting import when_money_is_free
from apps.providers import breaker, calls
from apps.providers.errors import Failure, ProviderError
from apps.providers.speech.files import folder_of
from apps.providers.speech.routes import speech_routes_for
from apps.providers.types import Route, Usage
from apps.quotas.models import Meter


def transcribe(user: User, wav: bytes, seconds: float, language: str) -> Answer[str]:
    """One unit on the `turns` meter. It takes no hint: a recogniser hears what it expects."""
    failures = []
    with acting(user, Meter.TURNS, speech_routes_for(user)) as action:
        for route in action.routes:
            try:
                return _attempt(action, route, wav, seconds, language)
            except AppError as error:
                failures.append(error)
        raise failures[0]


def _attempt(action: Action, route: Route, wav: bytes, seconds: float, lang: str) -> Answer[str]:
    if route.is_local:
        folder_of(route)  # a first download is no part of the call, and has errors of its own
    ticket = breaker.admit(route)
    if ticket is None:
        raise ProviderError(Failure.PAUSED, route.provider)
    healthy = None
    try:
        cost, guessed = action.tariff(route).cost_of_audio(seconds)
        opening = partial(ledger.open_row, action, route, "transcription", cost, likely_input=0)
        row = loop.wait(when_money_is_free(action, opening))
        try:
            result = loop.wait(calls.transcribe(route, wav, "audio/wav", lang))
        except ProviderError as error:
            healthy = False if error.is_outage else None
            ledger.close_row(row, ledger.Outcome(Usage(), Decimal(0), error=error))
            raise
        healthy = True
    finally:
        breaker.record(ticket, healthy)
    outcome = ledger.Outcome(result.usage or Usage(), cost, result.finish, price_estimated=guessed)
    ledger.close_row(row, outcome)
    return Answer(storable(result.text), result.finish, route, row.pk, row.cost_usd)
