"""Django's database sessions, with a quicker read, since every page begins with one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from apps.core.database import fetch, timestamp

_DATA = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(db.SessionStore):  # the name is part of the salt that signs stored sessions
    def load(self) -> dict[str, Any]:
        found = fetch(_DATA, self.session_key, timestamp(timezone.now()))
        return self.decode(found[0][0]) if found else super().load()
