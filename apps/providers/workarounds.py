"""Doing without an option that a server refuses.

The server's error only suggests what to leave out. A workaround is remembered once a request
has succeeded with it.
"""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from apps.providers.capabilities import capabilities_of
from apps.providers.errors import Failure, ProviderError
from apps.providers.types import Request, Result

Pieces = AsyncGenerator[str | Result, None]
Send = Callable[[Request, frozenset[str]], Pieces]


@dataclass(frozen=True)
class Workaround:
    name: str
    signs: tuple[str, ...]  # what an error about this option mentions
    on_any_refusal: bool = False  # for an option that servers refuse in too many words to list


async def negotiate(request: Request, send: Send, offered: Sequence[Workaround]) -> Pieces:
    """Stream the answer, sending the request again for as long as a workaround may help."""
    known = capabilities_of(request.route)
    used = known.workarounds
    while True:
        begun = False
        try:
            async with aclosing(send(request, used)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Result):
                        known.workarounds |= used
                        known.reports_cost = piece.cost_usd is not None
                    begun = begun or bool(piece)
                    yield piece
            return
        except ProviderError as error:
            if begun:
                raise
            if request.has_images and _refuses_pictures(error):
                known.sees = False
                raise ProviderError(Failure.NO_PICTURES, request.route.provider) from None
            workaround = _next_workaround(error, [w for w in offered if w.name not in used])
            if workaround is None:
                raise
            used |= {workaround.name}


def _next_workaround(error: ProviderError, left: Sequence[Workaround]) -> Workaround | None:
    # Some servers answer an option that they cannot parse with a 500.
    if error.failure not in (Failure.BAD_REQUEST, Failure.SERVER_ERROR):
        return None
    named = [each for each in left if error.mentions(*each.signs)]
    guessed = [each for each in left if each.on_any_refusal]
    return next(iter(named or (guessed if error.failure == Failure.BAD_REQUEST else [])), None)


def _refuses_pictures(error: ProviderError) -> bool:
    about_pictures = error.mentions("image", "vision", "multimodal", "multi-modal")
    unable = error.mentions("support", "unknown variant", "not a multi", "not allowed", "missing")
    return about_pictures and unable and error.failure != Failure.REFUSAL
