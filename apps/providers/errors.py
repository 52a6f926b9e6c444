"""A provider's failure, in plain words. The vendor's own may quote the key, and is dropped."""

import math
import re
import time
from email.utils import parsedate_to_datetime
from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError


class Failure(StrEnum):
    BAD_KEY = "bad_key"
    NO_CREDIT = "no_credit"
    SPEND_LIMIT = "spend_limit"
    RATE_LIMIT = "rate_limit"
    UNKNOWN_MODEL = "unknown_model"
    WRONG_ADDRESS = "wrong_address"
    BAD_REQUEST = "bad_request"
    TOO_LONG = "too_long"
    PROMPT_CUT = "prompt_cut"
    NO_PICTURES = "no_pictures"
    NO_STRUCTURE = "no_structured_answers"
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
    Failure.SPEND_LIMIT: _(
        "%(provider)s says the account has reached its spending limit. "
        "Raise the limit there, or wait until it resets."
    ),
    Failure.RATE_LIMIT: _("%(provider)s has reached its rate limit. Try again in a minute."),
    Failure.UNKNOWN_MODEL: _("%(provider)s does not know this model. Choose another in settings."),
    Failure.WRONG_ADDRESS: _(
        "%(provider)s does not answer at this address. Check it; most end in /v1."
    ),
    Failure.BAD_REQUEST: _("%(provider)s could not handle this request. Try another model."),
    Failure.TOO_LONG: _(
        "%(provider)s cannot read this much at once. Send a shorter text, or use a model with "
        "a larger context. On your own server, raise its context length."
    ),
    Failure.PROMPT_CUT: _(
        "%(provider)s read only part of the text, so its answer was discarded. Raise the "
        "server's context length (OLLAMA_CONTEXT_LENGTH for Ollama), or use a model with "
        "a larger context."
    ),
    Failure.NO_PICTURES: _(
        "%(provider)s cannot read pictures with this model. Type the text instead, "
        "or choose a model that can see."
    ),
    Failure.NO_STRUCTURE: _(
        "%(provider)s answers, but not in JSON, which the tutor needs to check answers. "
        "Choose another model."
    ),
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
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit|overflow)|(prompt|input) is too long|input token count"
    r"|maximum (context|prompt length|model length)|reduce the length|too many (input )?tokens"
)
_SPEND_LIMIT = re.compile(
    r"(spend|spending|usage|hard)[ _](limit|cap)|key limit exceeded|budget[ _\w]* exceeded"
)
NEED_NEW_SETTINGS = (
    Failure.BAD_KEY,
    Failure.NO_CREDIT,
    Failure.SPEND_LIMIT,
    Failure.UNKNOWN_MODEL,
    Failure.WRONG_ADDRESS,
)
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
        self.upstream_status: int | None = None
        self._vendor_words = ""

    @classmethod
    def from_response(
        cls, provider: str, status: int, words: str, retry_after: float | None = None
    ) -> "ProviderError":
        error = cls(failure_of(status, words), provider, retry_after)
        error.upstream_status, error._vendor_words = status, words[:4000].lower()
        return error

    def mentions(self, *signs: str) -> bool:
        """Whether the vendor's message has one of these. The message itself is never shown."""
        return any(sign in self._vendor_words for sign in signs)

    @property
    def asks_to_wait(self) -> bool:
        """Whether the same request is expected to work later."""
        overloaded = self.failure == Failure.SERVER_ERROR and self.upstream_status in (503, 529)
        return overloaded or self.failure in (Failure.RATE_LIMIT, Failure.PAUSED)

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
    # Gemini gives an empty account the same 429 as a rate limit.
    if "credits are depleted" in words or "enable billing" in words:
        return Failure.NO_CREDIT
    if _SPEND_LIMIT.search(words):
        return Failure.SPEND_LIMIT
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
    if status == 413 or _TOO_LONG.search(words):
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
