"""One model call of a turn, timed, with its failure as a value."""

import logging
import time
from collections.abc import Awaitable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.generations.call import Answer, Stopped
from apps.providers.types import Finish

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CallResult:
    """With neither answer nor error, the call was stopped or never made."""

    answer: Answer[str] | None = None
    error: AppError | None = None
    ms: int = 0

    @property
    def error_text(self) -> str | None:
        return self.error.detail if self.error else None

    @property
    def whole_text(self) -> str | None:
        return self.answer.value if self.answer and self.answer.finish == Finish.STOP else None


async def timed(call: Awaitable[Answer[str]]) -> CallResult:
    started = time.monotonic()
    try:
        return CallResult(answer=await call, ms=ms_since(started))
    except Stopped:
        return CallResult(ms=ms_since(started))
    except Exception as error:
        return CallResult(error=as_app_error(error), ms=ms_since(started))


def as_app_error(error: Exception) -> AppError:
    if isinstance(error, AppError):
        return error
    logger.error("A part of a turn crashed.", exc_info=error)
    return AppError("server_error", _("Something went wrong on our side. Try again in a moment."))


def ms_since(start: float) -> int:
    return int((time.monotonic() - start) * 1000)
