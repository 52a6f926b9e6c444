"""Somebody who sends requests to the real server."""

from django.conf import settings

from apps.accounts.tokens import issue_token
from tests.fixtures.people import site_as

CSRF = "a" * 32


class Visitor:
    """Has a valid CSRF token, so that it is the view that refuses. A user has both credentials."""

    def __init__(self, http, user=None):
        self.http, self.user = http, user
        self.headers = {"Cookie": f"{settings.CSRF_COOKIE_NAME}={CSRF}", "X-CSRFToken": CSRF}
        if user:
            session = site_as(user).cookies[settings.SESSION_COOKIE_NAME]
            self.headers["Cookie"] += f"; {session.key}={session.value}"
            self.headers["Authorization"] = f"Bearer {issue_token(user)[1]}"

    def send(self, method, url, headers=None, **options):
        return self.http.request(method, url, headers=self.headers | (headers or {}), **options)

    def submit(self, method, url, fields):
        """The fields in the query string, as JSON or as a form, whichever the request takes."""
        how = "params" if method == "GET" else "json" if url.startswith("/api/") else "data"
        return self.send(method, url, **{how: fields})
