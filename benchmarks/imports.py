"""CPU time of the largest imports that a request answers: `python -m benchmarks.imports`."""

import io
import os
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from benchmarks.temporary_site import temporary_site
from tests.support.exports import as_json, chatgpt_chat

GROWN_CHATS = 2800


def report(label: str, work: Callable[[], object]) -> None:
    before = os.times()
    work()
    after = os.times()
    own, children = sum(after[:2]) - sum(before[:2]), sum(after[2:4]) - sum(before[2:4])
    print(f"{label}: {own:.2f} s, and {children:.2f} s in a child process")


def people(count: int, name: str = "Familia") -> list[list[object]]:
    rows = [[f"{name} {n}", 2, 5512340000 + n, f"f{n}@example.com"] for n in range(count)]
    return [["Nombre", "Pases", "Teléfono", "Correo"], *rows]


def lists_of_people() -> None:
    from apps.accounts.models import User
    from apps.classes.people.roster_file import read_roster
    from apps.invitations.events.editing import create_event
    from apps.invitations.guests.reading import Choices
    from apps.invitations.guests.reports import for_api
    from apps.invitations.guests.sheets import is_short
    from tests.support.invitations import workbook

    host = User.objects.create_user("host")
    facts = {"name": "Sofía", "type": "xv", "starts_at": datetime(2040, 1, 1, tzinfo=UTC)}
    figures = [[(row * column) % 7 for column in range(40)] for row in range(4500)]
    wide = [person + more[4:] for person, more in zip(people(4499), figures, strict=True)]
    crowded = workbook(A=people(150), B=figures, C=figures, D=figures)
    lists = {
        "1 guest, to warm up": workbook(A=people(1)),
        "200 guests": workbook(A=people(200)),
        "1,500 guests": workbook(A=people(1500)),
        "150 guests beside 540,000 other cells": crowded,
        "4,500 guests in 40 columns": workbook(A=wide),
        "5,000 guests": workbook(A=people(5000)),
    }

    def add(label: str, content: bytes) -> None:
        place = "request" if is_short(content) else "worker"
        report(f"{label}, in the {place}", partial(for_api, event, content, Choices(), False))

    for label, content in lists.items():
        event = create_event(host, facts | {"venue": "Jardín", "timezone": "America/Mexico_City"})
        add(label, content)
    add("1,500 of those renamed", workbook(A=people(1500, "Los García")))
    add("All 5,000 renamed", workbook(A=people(5000, "Los Soto")))
    report("A roster of 150 beside 540,000 other cells", partial(read_roster, io.BytesIO(crowded)))


def grown_chats() -> None:
    from apps.accounts.models import Organization, User
    from apps.transcripts import importing

    def export(messages: int) -> bytes:
        said = [f"Message {n}. " + "Some words of a reply. " * 30 for n in range(messages)]
        return as_json(*(chatgpt_chat(f"Chat {n}", said) for n in range(GROWN_CHATS)))

    user = User.objects.create_user("ana", organization=Organization.objects.create(name="Home"))
    importing.import_all(user, io.BytesIO(export(10)), "first")
    batch = importing.start_paste(user, export(12).decode())
    importing.read_upload(batch, lambda done, total: None)
    keep = partial(importing.keep, batch, batch.candidates.all())
    report(f"Keeping {GROWN_CHATS} chats that grew", keep)


if __name__ == "__main__":
    with temporary_site():
        lists_of_people()
        grown_chats()
