"""A provider's failure, in plain words. The vendor's own may quote the key, and is dropped."""

import math
import time
from email.utils import parsedate_to_datetime
from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError


class Failure(StrEnum):
    BAD_KEY = "bad_key"
    NO_CREDIT = "no_credit"
    RATE_LIMIT = "rate_limit"
    UNKNOWN_MODEL = "unknown_model"
    WRONG_ADDRESS = "wrong_address"
    BAD_REQUEST = "bad_request"
    TOO_LONG = "too_long"
    NOT_LOADED = "model_not_loaded"
    REFUSAL = "refusal"
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    SERVER_ERROR = "server_error"
    CUT_OFF = "cut_off"
    PAUSED = "breaker_open"


PLAIN_WORDS = {
    Failure.BAD_KEY: _("%(provider)s did not accept the key. Check it in the model settings."),
    Failure.NO_CREDIT: _("%(provider)s says the account has no credit left. Add some there."),
    Failure.RATE_LIMIT: _("%(provider)s has reached its rate limit. Try again in a minute."),
    Failure.UNKNOWN_MODEL: _("%(provider)s does not know this model. Choose another in settings."),
    Failure.WRONG_ADDRESS: _(
        "%(provider)s does not answer at this address. Check it; most end in /v1."
    ),
    Failure.BAD_REQUEST: _("%(provider)s could not handle this request. Try another model."),
    Failure.TOO_LONG: _("%(provider)s cannot read this much at once. Send a shorter text."),
    Failure.NOT_LOADED: _(
        "%(provider)s could not be loaded. Check that its file is a whole GGUF model "
        "that fits in memory, or download it in the model settings."
    ),
    Failure.REFUSAL: _("%(provider)s refused to answer. Try other words."),
    Failure.TIMEOUT: _("%(provider)s took too long to answer. Try again."),
    Failure.UNREACHABLE: _(
        "%(provider)s could not be reached. Check the connection and try again."
    ),
    Failure.SERVER_ERROR: _("%(provider)s has a problem on its side. Try again in a moment."),
    Failure.CUT_OFF: _("%(provider)s broke off in the middle of the answer. Try again."),
    Failure.PAUSED: _("%(provider)s keeps failing, so it is paused for a minute. Try again then."),
}
_TOO_LONG = ("context_length", "context_size", "prompt is too long", "input token count")
TITLES = {
    "anthropic": "Anthropic",
    "openai": "OpenAI",
    "gemini": "Gemini",
    "compatible": _("The model server"),
    "local": _("The local model"),
}


class ProviderError(AppError):
    status = 502

    def __init__(self, failure: Failure, provider: str, retry_after: float | None = None) -> None:
        words = PLAIN_WORDS[failure] % {"provider": TITLES.get(provider, provider)}
        super().__init__(failure.value, words)
        self.failure = failure
        self.retry_after = retry_after
        self.had_begun = failure == Failure.CUT_OFF  # to answer, so the prompt is billed

    @property
    def is_outage(self) -> bool:
        """Whether the provider is at fault, as opposed to the key or the request."""
        return self.failure in (
            Failure.RATE_LIMIT,
            Failure.TIMEOUT,
            Failure.UNREACHABLE,
            Failure.SERVER_ERROR,
            Failure.CUT_OFF,
        )


class NoProvider(AppError):
    def __init__(self, detail: str = "") -> None:
        fallback = _("No model is connected yet. Connect one in the model settings.")
        super().__init__("no_provider", detail or str(fallback))


def failure_of(status: int, words: str) -> Failure:
    """What an HTTP status means, given the vendor's own words about it."""
    words = words.lower()
    if status == 402 or "insufficient_quota" in words or "credit balance" in words:
        return Failure.NO_CREDIT
    if "model_not_found" in words or (status == 404 and "model" in words):
        return Failure.UNKNOWN_MODEL
    if status in (401, 403) or "api_key_invalid" in words or "api key not valid" in words:
        return Failure.BAD_KEY
    if status in (404, 405) or 300 <= status < 400:
        return Failure.WRONG_ADDRESS
    if status == 429:
        return Failure.RATE_LIMIT
    if status in (408, 504):
        return Failure.TIMEOUT
    if status == 413 or any(sign in words for sign in _TOO_LONG):
        return Failure.TOO_LONG
    if any(sign in words for sign in ("content_policy", "content_filter", "invalid_prompt")):
        return Failure.REFUSAL
    return Failure.BAD_REQUEST if 400 <= status < 500 else Failure.SERVER_ERROR


def seconds_to_wait(retry_after: str | None) -> float | None:
    """A Retry-After header, which holds either seconds or a date."""
    try:
        seconds = float(retry_after or "")
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after or "").timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
