"""What a provider's plugin may implement.

Hooks are plain functions that return None for a model that is not their own. An `async def`
hook would return a coroutine for every model, and so claim them all.
"""

from collections.abc import AsyncIterator, Awaitable

import pluggy

from apps.providers.types import Provider, Request, Result, Route

hookspec = pluggy.HookspecMarker("peldano")
hookimpl = pluggy.HookimplMarker("peldano")


@hookspec
def ai_provider() -> Provider | None:
    """Describe the provider that this plugin adds."""


@hookspec
def ai_prepare(provider: str) -> None:
    """Do slow imports for this provider. Called in a thread, before its first request."""


@hookspec(firstresult=True)
def ai_complete(request: Request) -> Result | None:
    """The whole answer. Called in a thread, so it may block."""


@hookspec(firstresult=True)
def ai_complete_async(request: Request) -> Awaitable[Result] | None:
    """The whole answer, without blocking."""


@hookspec(firstresult=True)
def ai_complete_stream(request: Request) -> AsyncIterator[str | Result] | None:
    """Pieces of text, then one Result. An empty piece says that the model is still at work."""


@hookspec(firstresult=True)
def ai_transcribe(route: Route, audio: bytes, mime: str, language: str) -> Awaitable[Result] | None:
    """The words spoken in a recording."""
