"""What the gateway and a provider's plugin say to each other."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    content: str
    images: tuple[bytes, ...] = field(default=(), repr=False)  # JPEG


@dataclass(frozen=True)
class Route:
    """One way to reach a model: whose it is, which one, and on whose key."""

    provider: str
    model: str  # as the hooks see it: "gpt-6-luna", "compatible/llama3", "local/tiny"
    api_key: str = field(default="", repr=False)
    base_url: str = ""
    metered: bool = True  # false on the user's own key and for the local model

    @property
    def is_local(self) -> bool:
        return self.provider == "local"

    @property
    def is_tiny(self) -> bool:
        return self.model == "local/tiny"


@dataclass(frozen=True)
class Request:
    route: Route
    system: str
    messages: tuple[Message, ...]
    max_tokens: int
    schema: dict[str, Any] | None = None  # a JSON schema that the answer must follow

    @property
    def has_images(self) -> bool:
        return any(message.images for message in self.messages)


@dataclass(frozen=True)
class Usage:
    """Tokens by kind. No token is counted under two kinds, whatever the vendor's habit."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write + self.reasoning


class Finish(StrEnum):
    STOP = "stop"
    LENGTH = "length"
    REFUSAL = "refusal"
    INVALID = "invalid"  # the vendor says that the answer broke the schema and must be discarded
    PROMPT_CUT = "prompt_cut"  # the server read only part of the prompt


@dataclass(frozen=True)
class Result:
    """A whole answer. A stream yields text pieces, and then one of these."""

    text: str
    finish: Finish
    usage: Usage | None = None  # None if the server reported none
    cost_usd: Decimal | None = None  # what the server says that it charged


@dataclass(frozen=True)
class Provider:
    """How a plugin introduces itself to the settings page and the key chain."""

    name: str  # lower case; PELDANO_<NAME>_API_KEY, _MODEL and _BASE_URL follow from it
    title: str
    prefix: str  # one that ends in "/" is added to the model names that people type
    default_model: str = ""
    base_url: str = ""
    needs_key: bool = True
    needs_address: bool = False
    key_page: str = ""  # where people get a key
    key_prefix: str = ""  # how its keys start, if no other vendor's do
    newer_key_prefix: str = ""

    @property
    def key_prefixes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.key_prefix, self.newer_key_prefix)))

    def full_name(self, model: str) -> str:
        if model and self.prefix.endswith("/") and not model.startswith(self.prefix):
            return self.prefix + model
        return model

    def short_name(self, model: str) -> str:
        """The name by which the vendor knows this model."""
        return model.removeprefix(self.prefix) if self.prefix.endswith("/") else model
