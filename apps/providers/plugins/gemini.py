"""Google's Gemini API, through google-genai."""

import json
import re
from contextvars import ContextVar
from typing import Any

from apps.core import loop
from apps.providers import schemas
from apps.providers.errors import Failure, ProviderError, seconds_to_wait
from apps.providers.plugins.base import Pieces, Vendor, alternating, close_at_exit
from apps.providers.types import Finish, Message, Provider, Request, Result, Usage
from apps.providers.workarounds import Workaround

FINISHES = {"STOP": Finish.STOP, "MAX_TOKENS": Finish.LENGTH}  # any other is a filter's doing

# The SDK leaves a stream that is given up to the garbage collector, so we hang up ourselves.
_opened: ContextVar[list[Any]] = ContextVar("opened")


async def _note_response(request: Any, send: Any) -> Any:
    response = await send(request)
    _opened.get().append(response)
    # aiohttp would follow a redirect, and take the key along.
    if 300 <= response.status < 400 or (response.ok and "html" in response.content_type):
        raise ProviderError(Failure.WRONG_ADDRESS, "gemini")
    return response


class Gemini(Vendor):
    about = Provider(
        "gemini",
        "Gemini",
        "gemini-",
        "gemini-3.1-flash-lite",
        "https://generativelanguage.googleapis.com",
        key_page="https://aistudio.google.com/apikey",
        key_prefix="AIza",
        newer_key_prefix="AQ.",
    )

    def build_client(self) -> Any:
        import aiohttp
        from google.genai import client, types

        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4, loop=loop.current()),
            cookie_jar=aiohttp.DummyCookieJar(loop=loop.current()),
            middlewares=[_note_response],
            trust_env=True,
        )
        close_at_exit(session.close)
        options = types.HttpOptions(
            base_url=self.about.base_url,
            api_version="v1beta",
            aiohttp_client=session,
            retry_options=types.HttpRetryOptions(attempts=1),
        )
        return client.Client(
            vertexai=False,
            api_key="unset",
            http_options=options,
            debug_config=client.DebugConfig(client_mode=None),
        )

    def workarounds(self, request: Request) -> list[Workaround]:
        formats = [Workaround("format", ("schema", "json mode"))]
        return [Workaround("thinking", ("thinking",)), *(formats if request.schema else [])]

    def _config(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        route = request.route
        config: dict[str, Any] = {
            "system_instruction": request.system or None,
            "max_output_tokens": self.token_limit(request.route, request.max_tokens),
            "automatic_function_calling": {"disable": True},
            "automatic_continuation": False,
            "http_options": {
                "base_url": route.base_url,
                "headers": {"x-goog-api-key": route.api_key},
            },
        }
        if self.knows(request.route) and "thinking" not in without:
            config["thinking_config"] = {"thinking_level": "MINIMAL"}
        if request.schema and "format" in without:
            schema = schemas.adapt(request.schema)
            config["system_instruction"] = schemas.shown_in(request.system, schema)
        elif request.schema:
            config["response_mime_type"] = "application/json"
            config["response_json_schema"] = schemas.adapt(request.schema, ("minimum", "maximum"))
        return config

    async def send(self, request: Request, without: frozenset[str]) -> Pieces:
        import aiohttp
        from google.genai.errors import APIError

        opened: list[Any] = []
        _opened.set(opened)
        said, finish, usage = [], None, None
        try:
            async for chunk in await self.client.aio.models.generate_content_stream(
                model=request.route.model,
                contents=[_content(message) for message in alternating(request.messages)],
                config=self._config(request, without),
            ):
                finish, usage = _finish(chunk) or finish, _usage(chunk.usage_metadata) or usage
                said.append(_text(chunk))
                yield said[-1]
        except APIError as error:
            raise _provider_error(error) from None
        except aiohttp.ClientError:
            if not opened:
                raise ProviderError(Failure.UNREACHABLE, self.about.name) from None
        finally:
            for response in opened:
                response.release()
        if finish:
            yield Result("".join(said), finish, usage)


def _content(message: Message) -> dict[str, Any]:
    parts: list[dict[str, Any]] = [
        {"inline_data": {"mime_type": "image/jpeg", "data": image}} for image in message.images
    ]
    if message.content.strip():
        parts.append({"text": message.content})
    return {"role": "user" if message.role == "user" else "model", "parts": parts}


def _text(chunk: Any) -> str:
    content = chunk.candidates[0].content if chunk.candidates else None
    parts = (content and content.parts) or []
    return "".join(part.text for part in parts if part.text and not part.thought)


def _finish(chunk: Any) -> Finish | None:
    if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
        return Finish.REFUSAL
    reason = chunk.candidates[0].finish_reason if chunk.candidates else None
    return FINISHES.get(reason.value, Finish.REFUSAL) if reason else None


def _usage(counts: Any) -> Usage | None:
    if not counts or counts.prompt_token_count is None:
        return None
    cached = counts.cached_content_token_count or 0
    return Usage(
        input=max(counts.prompt_token_count - cached, 0),
        output=counts.candidates_token_count or 0,
        cache_read=cached,
        reasoning=counts.thoughts_token_count or 0,
    )


def _provider_error(error: Any) -> ProviderError:
    words = json.dumps(error.details, default=str)
    delay = re.search(r'"retryDelay": "([\d.]+)s"', words)
    header = getattr(error.response, "headers", {}).get("Retry-After")
    wait = seconds_to_wait(delay[1] if delay else header)
    return ProviderError.from_response("gemini", error.code or 500, words, wait)
