"""A server on loopback that speaks like OpenAI, Anthropic and Gemini, and follows a script."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from functools import partial

from aiohttp import web

from tests.support import dialects, ollama
from tests.support.scripts import Recorded, Script

PROVIDERS = ("openai", "anthropic", "gemini", "compatible")
BROWSER_HEADER = "anthropic-dangerous-direct-browser-access"


class Vendors:
    def __init__(self):
        self.scripts = {name: Script() for name in PROVIDERS}
        self.monkeypatch = None
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        self._answering = set()
        threading.Thread(target=self._loop.run_forever, name="vendors", daemon=True).start()
        self._run(self._start())

    def url_for(self, provider):
        return f"{self.url}/{provider}" + ("/v1" if provider in ("openai", "compatible") else "")

    def environment(self, provider, key=None, model=None):
        """The variables that connect a provider, for a process of its own."""
        values = {
            "BASE_URL": self.url_for(provider),
            "API_KEY": f"test-key-{provider}" if key is None else key,
            "MODEL": model or ("llama3" if provider == "compatible" else ""),
        }
        return {f"PELDANO_{provider.upper()}_{name}": value for name, value in values.items()}

    def connect(self, provider, key=None, model=None):
        """Point a provider here. With `key=""` it has an address and waits for a stored key."""
        provider = {"claude": "anthropic"}.get(provider, provider)
        for name, value in self.environment(provider, key, model).items():
            self.monkeypatch.setenv(name, value)
        return self.scripts[provider]

    def reset(self):
        for task in list(self._answering):
            self._loop.call_soon_threadsafe(task.cancel)
        for script in self.scripts.values():
            script.reset()

    def stop(self):
        self.reset()
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self):
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.on_response_prepare.append(allow_origin)
        for path, dialect in [
            ("/{provider:openai|compatible}/v1/chat/completions", dialects.OpenAI),
            ("/{provider:anthropic}/v1/messages", dialects.Anthropic),
            ("/{provider:gemini}/v1beta/models/{model}:{verb}", dialects.Gemini),
            ("/{provider:compatible}/api/chat", ollama.Chat),
        ]:
            app.router.add_post(path, partial(self._complete, dialect))
            app.router.add_options(path, self._preflight)
        app.router.add_post("/{provider}/v1/audio/transcriptions", self._transcribe)
        describe = partial(ollama.describe, self.scripts["compatible"])
        app.router.add_route("*", "/compatible/api/{what:version|tags|show}", describe)
        self._runner = web.AppRunner(
            app, handler_cancellation=True, access_log=None, shutdown_timeout=1
        )
        await self._runner.setup()
        await web.SockSite(self._runner, self._listener, backlog=2048).start()

    @contextmanager
    def _answer_to(self, request, asked):
        asked.headers = request.headers
        task = asyncio.current_task()
        self._answering.add(task)
        try:
            yield self.scripts[request.match_info["provider"]].answer_to(asked)
        except (asyncio.CancelledError, ConnectionError):
            asked.hung_up = True
            raise asyncio.CancelledError from None
        finally:
            self._answering.discard(task)
            asked.ended.set()

    async def _complete(self, dialect_class, request):
        body = await request.json()
        dialect = dialect_class(request, body)
        asked = dialect.asked
        asked.body = body
        with self._answer_to(request, asked) as answer:
            await asyncio.sleep(answer.delay)
            if (response := refusal(dialect, answer, asked)) is not None:
                return response
            chunks = answer.chunks(asked)
            usage = answer.usage_for(asked, chunks)
            if dialect.streams:
                return await stream(request, dialect, answer, chunks, usage)
            await pause(answer, 0)
            await pause(answer, 1)
            return web.json_response(dialect.whole("".join(chunks), answer.finish, usage))

    async def _preflight(self, request):
        self.scripts[request.match_info["provider"]].preflights.append(request.headers)
        return await preflight(request)

    async def _transcribe(self, request):
        form = dict(await request.post())
        upload = form.pop("file")
        with upload.file:
            asked = Recorded(form["model"], dialects.bearer(request), audio=upload.file.read())
        asked.body = {**form, "filename": upload.filename}
        with self._answer_to(request, asked) as answer:
            await asyncio.sleep(answer.delay)
            await pause(answer, 0)
            if (response := refusal(dialects.OpenAI, answer, asked)) is not None:
                return response
            chunks = answer.chunks(asked)
            usage = answer.usage_for(asked, chunks)
            counts = usage and {"input_tokens": usage.input, "output_tokens": usage.output}
            return web.json_response({"text": "".join(chunks), "usage": counts})


def refusal(dialect, answer, asked):
    if answer.redirect:
        return web.Response(status=307, headers={"Location": answer.redirect})
    if not (answer.status or answer.failure):
        return None
    status, body = dialect.error(answer, asked.key)
    if answer.message:
        body = {"error": {"message": answer.message}}
    headers = {} if answer.retry_after is None else {"Retry-After": str(answer.retry_after)}
    return web.json_response(body, status=status, headers=headers)


async def pause(answer, sent):
    if sent == answer.stall_after:
        await asyncio.Event().wait()
    while sent == 1 and answer.gate and not answer.gate.is_set():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def stream(request, dialect, answer, chunks, usage):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    if answer.raw:
        for data in answer.raw:
            await asyncio.sleep(answer.pace)
            await response.write(data)
        return response
    await response.write(dialect.opening(usage))
    for sent, chunk in enumerate([*chunks, None]):
        await pause(answer, sent)
        if sent == answer.cut_after:
            await asyncio.sleep(0.05)  # so that the client reads what came before
            request.transport.close()
        elif sent == answer.error_after:
            await response.write(dialects.event(dialect.error(answer, "")[1]))
        if sent in (answer.cut_after, answer.error_after, answer.end_after):
            break
        if sent and answer.pace:
            await asyncio.sleep(answer.pace)
        last = chunk is None
        await response.write(
            dialect.closing(answer.finish, usage) if last else dialect.piece(chunk)
        )
    if answer.lingers:
        await asyncio.Event().wait()
    return response


async def preflight(request):
    wanted = request.headers.get("Access-Control-Request-Headers", "")
    if request.match_info["provider"] == "anthropic" and BROWSER_HEADER not in wanted.lower():
        return web.Response(status=400, text="Disallowed CORS origin")
    headers = {"Access-Control-Allow-Methods": "POST", "Access-Control-Allow-Headers": wanted}
    return web.Response(headers=headers)


async def allow_origin(request, response):
    if "Origin" in request.headers and (request.method != "OPTIONS" or response.status == 200):
        response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
