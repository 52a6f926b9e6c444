"""CPU time of the imports that are answered inside a request: `python -m benchmarks.imports`."""

import io
import time
from collections.abc import Callable
from functools import partial

from benchmarks.temporary_site import temporary_site
from tests.support.exports import as_json, chatgpt_chat

GROWN_CHATS = 2800


def report(label: str, work: Callable[[], object]) -> None:
    from apps.core.errors import AppError

    start, outcome = time.process_time(), "done"
    try:
        work()
    except AppError as error:
        outcome = error.code
    print(f"{label}: {time.process_time() - start:.2f} s, {outcome}")


def workbooks() -> None:
    from apps.classes.people.roster_file import read_roster
    from apps.invitations.guests.reading import read_guest_list
    from tests.support.invitations import workbook

    def people(count: int) -> list[list[object]]:
        rows = [[f"Familia {n}", 2, 5512340000 + n, f"f{n}@example.com"] for n in range(count)]
        return [["Nombre", "Pases", "Teléfono", "Correo"], *rows]

    figures = [[(row * column) % 7 for column in range(40)] for row in range(4500)]
    wide = [person + more[4:] for person, more in zip(people(4499), figures, strict=True)]
    books = {
        "150 people beside 540,000 other cells": workbook(
            A=people(150), B=figures, C=figures, D=figures
        ),
        "5,000 people": workbook(A=people(5000)),
        "4,500 people in 40 columns": workbook(A=wide),
    }
    for label, content in books.items():
        report(f"Roster, {label}", partial(read_roster, io.BytesIO(content)))
        report(f"Guest list, {label}", partial(read_guest_list, io.BytesIO(content)))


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
        workbooks()
        grown_chats()
