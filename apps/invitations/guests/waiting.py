"""A request reads a short guest list itself, and waits for a worker to read a long one."""

import base64
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from apps.invitations.guests.reading import Choices
from apps.invitations.guests.reports import Report, for_api, for_page
from apps.invitations.guests.sheets import is_short
from apps.invitations.models import Event
from apps.jobs.waiting import run_and_wait

JOB = "invitations.guests"
_READERS: dict[str, Callable[..., Report]] = {"api": for_api, "page": for_page}


def report_for(reader: str, event: Event, content: bytes, choices: Choices, **wish: Any) -> Report:
    """`wish` is the last argument of the function in `reports`, which says whether to import."""
    if is_short(content):
        return _READERS[reader](event, content, choices, **wish)
    payload = {
        "event_id": event.pk,
        "reader": reader,
        "list": base64.b64encode(content).decode(),
        "sent": json.dumps([asdict(choices), wish]),  # as text: PostgreSQL's JSON takes no NUL
    }
    report: Report = run_and_wait(event.owner, JOB, payload, event.name, {"not_found": 404})
    return report


def report_in_job(event: Event, payload: dict[str, Any]) -> Report:
    choices, wish = json.loads(payload["sent"])
    choices["columns"] = {int(number): role for number, role in choices["columns"].items()}
    content = base64.b64decode(payload["list"])
    return _READERS[payload["reader"]](event, content, Choices(**choices), **wish)
