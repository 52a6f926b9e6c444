"""The SDKs' requests, sent with aiohttp.

Their own aiohttp transport hides the response, so a reader that pauses cannot hear of its end.
"""

from collections.abc import AsyncIterator
from functools import cached_property, lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# aiohttp has unpacked the body, and one key's cookie must not go out with another's request.
_DROPPED = (b"content-encoding", b"set-cookie")


class Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._response.content.iter_any():
                yield chunk
        except aiohttp.ClientError as error:
            raise httpx2.ReadError(type(error).__name__) from error

    async def aclose(self) -> None:
        self._response.release()


class Transport(httpx2.AsyncBaseTransport):
    """A response's extension `content` is aiohttp's reader of its body."""

    def __init__(self) -> None:
        self._tls = httpx2.create_ssl_context()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4, ssl=self._tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # the caller times the silences
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        request.headers.pop("accept-encoding", None)  # aiohttp asks for what it can unpack
        try:
            response = await self._session.request(
                request.method,
                str(request.url),
                headers=request.headers.multi_items(),
                data=await request.aread(),
                allow_redirects=False,  # a key goes to its own address and no other
                proxy=proxy_for(request.url.scheme, request.url.host),
            )
        except aiohttp.ClientError as error:
            raise httpx2.ConnectError(type(error).__name__) from error
        return httpx2.Response(
            response.status,
            headers=[pair for pair in response.raw_headers if pair[0].lower() not in _DROPPED],
            stream=Body(response),
            extensions={"content": response.content},
        )

    async def aclose(self) -> None:
        await self._session.close()


@lru_cache(maxsize=256)
def proxy_for(scheme: str, host: str) -> str | None:
    """By HTTPS_PROXY and its kin. aiohttp's `trust_env` would look, in a thread, on every call."""
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or host in LOOPBACK or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
