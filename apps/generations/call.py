"""What a use case asks of the gateway, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_letters
from typing import Any, Generic, TypeVar

from apps.core.errors import AppError
from apps.providers.context import TOKENS_PER_IMAGE
from apps.providers.types import Finish, Message, Request, Route, Usage

T = TypeVar("T")
_PROSE = f"{ascii_letters} ".encode()


@dataclass(frozen=True)
class Call:
    purpose: str  # shown in the ledger: "reply", "invitation", "analysis"
    system: str
    messages: Sequence[Message]
    max_tokens: int
    schema: dict[str, Any] | None = None

    def request(self, route: Route) -> Request:
        return Request(route, self.system, tuple(self.messages), self.max_tokens, self.schema)

    @property
    def likely_input(self) -> int:
        return self._input(tokens_in)

    @property
    def max_usage(self) -> Usage:
        """What to hold against the budget: dense text, and an answer of full length."""
        return Usage(input=self._input(_most_tokens_in), output=self.max_tokens)

    def _input(self, count: Callable[[str], int]) -> int:
        text = self.system + "".join(m.content for m in self.messages) + str(self.schema or "")
        images = sum(len(message.images) for message in self.messages)
        return count(text) + images * TOKENS_PER_IMAGE


def tokens_in(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // 4)


def _most_tokens_in(text: str) -> int:
    """Two letters or spaces to a token. A digit, a sign or any other byte can be one by itself."""
    data = text.encode(errors="replace")
    return (len(data) + len(data.translate(None, _PROSE)) + 1) // 2


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T  # the text, or for a structured call the validated object
    finish: Finish
    route: Route
    generation_id: int
    cost_usd: Decimal | None
    cached: bool = False

    @property
    def provider(self) -> str:
        return "cache" if self.cached else self.route.provider

    @property
    def model(self) -> str:
        return "cached" if self.cached else self.route.model


class Unusable(AppError):
    """The model answered, but not with what was asked. `problems` is for the model to mend."""

    CODE = "invalid_answer"
    status = 502

    def __init__(self, detail: str, problems: Sequence[str] = ()) -> None:
        super().__init__(self.CODE, detail)
        self.problems = list(problems) or [self.detail]


class Stopped(Exception):
    """The user stopped the action that this call belongs to."""
