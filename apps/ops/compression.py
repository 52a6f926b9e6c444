"""Which pages and JSON are compressed: only those known to hold no secret.

The compressed size of a response tells an eavesdropper whether text that they put into it matches
a secret beside it (BREACH). The CSRF token is masked anew for each response; the links of invites,
guests and password resets, and API tokens, are not.
"""

import re

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

# URL namespaces and view names. Whatever is not listed, such as a new app, is sent as it is.
WITHOUT_SECRETS = {
    "sessions",
    "projects",
    "study",
    "materials",
    "transcripts",
    "speech",
    "console:search",
    "console:api_search",
    "schema",
}
_TYPES = ("text/html", "application/json", "application/vnd.oai.openapi")
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.IGNORECASE)


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


class CompressWithoutSecrets(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        match = request.resolver_match
        if (
            request.method == "GET"
            and not response.streaming
            and accepts_gzip(request)
            and match
            and WITHOUT_SECRETS & {match.namespace, match.view_name}
            and response.get("Content-Type", "").startswith(_TYPES)
            and not get_messages(request)  # a notice may come from any app, and hold a link
        ):
            return super().process_response(request, response)
        return response
