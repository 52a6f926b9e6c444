"""Whether a prompt fits a model's context, judged without the model's tokenizer."""

import re
from dataclasses import replace
from string import ascii_letters

from apps.providers.types import Message, Request, Usage

BYTES_PER_TOKEN = 3  # on the safe side for English, Spanish and German
TOKENS_PER_IMAGE = 3000
TOKENS_PER_MESSAGE = 7  # the chat template's
# No server cuts a prompt shorter than this. A lower count is a placeholder, or leaves out a cache.
MIN_CUT_TOKENS = 1024

_LETTERS = f"{ascii_letters} ".encode() + bytes(range(128, 256))
# Tokenizers split text about like this first, and never join two of the pieces.
_PIECES = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")


def tokens_needed(request: Request) -> int:
    """A generous count for the prompt. A digit or a sign can be a token by itself."""
    fixed = _tokens(request.system) + _tokens(str(request.schema or ""))
    return fixed + sum(map(_message_tokens, request.messages))


def within_context(request: Request, context: int) -> Request:
    """The request without its oldest messages, if the model has no room for them."""
    room = context - request.max_tokens - tokens_needed(replace(request, messages=()))
    kept = 0
    for message in reversed(request.messages):
        room -= _message_tokens(message)
        if kept and room < 0:
            break
        kept += 1
    return replace(request, messages=request.messages[-kept:])


def was_cut(request: Request, usage: Usage | None) -> bool:
    """Whether the server says that it read fewer tokens than any tokenizer makes of the prompt."""
    read = usage.input + usage.cache_read + usage.cache_write if usage else 0
    if read < MIN_CUT_TOKENS:
        return False
    text = " ".join([request.system, *(message.content for message in request.messages)])
    return read * 4 < len(text) and read < 0.9 * len(_PIECES.findall(text))


def _message_tokens(message: Message) -> int:
    return _tokens(message.content) + TOKENS_PER_MESSAGE + TOKENS_PER_IMAGE * len(message.images)


def _tokens(text: str) -> int:
    data = text.encode(errors="replace")
    signs = len(data.translate(None, _LETTERS))
    return signs + (len(data) - signs) // BYTES_PER_TOKEN
