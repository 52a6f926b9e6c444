"""A request as the browser sent it, whatever the proxy in front made of it."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port


def as_sent(scope: Any) -> Any:
    headers = dict(scope["headers"])
    if not (settings.HTTPS or (settings.PUBLIC_URL and b"x-forwarded-for" in headers)):
        return scope
    public = urlsplit(settings.BASE_URL)
    scope = {**scope, "scheme": public.scheme}
    host = split_domain_port(headers.get(b"host", b"").decode("latin-1"))[0]
    forwarded = headers.get(b"x-forwarded-host", b"").decode("latin-1")
    if public.hostname in (host, split_domain_port(forwarded)[0]) or _is_upstream(host):
        others = [header for header in scope["headers"] if header[0] != b"host"]
        scope["headers"] = [*others, (b"host", public.netloc.encode())]
    return scope


def _is_upstream(host: str) -> bool:
    """An address, or a bare name such as "web". Any other domain is somebody else's site."""
    return "." not in host or host.replace(".", "").isdigit()
