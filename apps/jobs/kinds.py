"""The kinds of job that apps declare."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django_stubs_ext import StrOrPromise

if TYPE_CHECKING:
    from apps.jobs.run import Run

Handler = Callable[["Run"], dict[str, Any] | None]


@dataclass(frozen=True)
class Kind:
    label: StrOrPromise
    handler: Handler
    retries_parts: bool = True  # whether a retry can supply what a partial result lacks


KINDS: dict[str, Kind] = {}


def job_kind(
    name: str, label: StrOrPromise, retries_parts: bool = True
) -> Callable[[Handler], Handler]:
    """Declare a job. Its handler may run more than once, and returns the job's result."""

    def declare(handler: Handler) -> Handler:
        KINDS[name] = Kind(label, handler, retries_parts)
        return handler

    return declare
