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


KINDS: dict[str, Kind] = {}


def job_kind(name: str, label: StrOrPromise) -> Callable[[Handler], Handler]:
    """Declare a job. Its handler may run more than once, and returns the job's result."""

    def declare(handler: Handler) -> Handler:
        KINDS[name] = Kind(label, handler)
        return handler

    return declare
