"""Logs that carry a request's id, and never a key, a secret link or what somebody wrote."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

request_id: ContextVar[str] = ContextVar("request_id", default="-")


@contextmanager
def for_request(name: str) -> Iterator[None]:
    token = request_id.set(name)
    try:
        yield
    finally:
        request_id.reset(token)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(request_id)s %(name)s %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:
        record.request_id = request_id.get()
        return super().formatMessage(record)


class Discreet(Formatter):
    """Exceptions and libraries quote what they were given, so their values are left out."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        if not record.name.startswith("apps."):
            record.message = _without_values(record)
        return super().formatMessage(record)

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have left its own
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        return "Traceback (most recent call last):\n" + "\nwhich led to:\n".join(
            "".join(traceback.format_tb(error.__traceback__)) + _kind(error)
            for error in reversed(_with_causes(ei[1]))
        )


def _without_values(record: logging.LogRecord) -> str:
    template = str(record.msg)
    if not record.args:
        if record.exc_info or "\n" in template:  # the values are probably in the text already
            return f"reported from {record.filename}:{record.lineno}"
        return template
    if isinstance(record.args, tuple):
        shown: Any = tuple(map(_harmless, record.args))
    else:
        shown = {name: _harmless(value) for name, value in record.args.items()}
    try:
        return template % shown
    except (TypeError, ValueError):
        return template


def _harmless(value: object) -> object:
    if isinstance(value, BaseException):
        return _kind(value)
    return value if isinstance(value, int | float) else "…"


def _kind(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    codes = (getattr(error, name, None) for name in ("errno", "sqlstate", "sqlite_errorname"))
    return " ".join([kind, *(f"[{code}]" for code in codes if code)])


def _with_causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain
