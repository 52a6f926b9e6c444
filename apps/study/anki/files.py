"""The two files that Anki imports."""

import csv
import io
import itertools
import json
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, tzinfo
from typing import IO, Any

from apps.core.quoting import spreadsheet_cell
from apps.study.anki import schedule
from apps.study.anki.notes import Note
from apps.study.models import CardMedia

# Anki knows a note type by its number: with another one, a second export would update nothing.
_BASIC_ID, _CLOZE_ID = 1_707_070_701, 1_707_070_702
_STYLE = """.card { font: 20px/1.5 system-ui, sans-serif; text-align: center; }
.cloze { font-weight: bold; color: #b4502c; }
pre { text-align: left; }"""
# genanki writes only new cards, for a scheduler whose due dates Anki no longer imports.
_SET_DAY_0 = "UPDATE col SET crt = ?, conf = json_set(conf, '$.schedVer', 2, '$.creationOffset', ?)"
_SET_REVIEW = """UPDATE cards SET type = 2, queue = iif(queue, queue, 2), reps = 1,
    due = ?, ivl = ?, factor = ?, data = ? WHERE id = last_insert_rowid()"""


def write_package(
    file: IO[bytes],
    deck_name: str,
    notes: Iterable[Note],
    media: Iterable[CardMedia],
    zone: tzinfo = UTC,
) -> None:
    """An `.apkg`. genanki's own writer leaves a temporary file behind."""
    names: dict[int, str] = {}
    with zipfile.ZipFile(file, "w") as archive:
        collection = _collection(deck_name, notes, zone)
        archive.writestr("collection.anki2", collection, zipfile.ZIP_DEFLATED)
        for number, each in enumerate(media):
            # One lost file must not withhold the deck.
            with suppress(FileNotFoundError), each.file.open("rb") as content:
                archive.writestr(str(number), content.read())
                names[number] = each.name
        archive.writestr("media", json.dumps(names))


def _collection(deck_name: str, notes: Iterable[Note], zone: tzinfo) -> bytes:
    import genanki

    types = _note_types()
    deck = genanki.Deck((1 << 30) + zlib.crc32(deck_name.encode()), deck_name)
    for note_type in types.values():
        deck.add_model(note_type)
    ids = itertools.count(int(time.time() * 1000))
    with closing(sqlite3.connect(":memory:")) as database:
        cursor = database.cursor()
        genanki.Package(deck).write_to_db(cursor, _BASIC_ID, ids)
        cursor.execute(_SET_DAY_0, schedule.creation(zone))
        for position, note in enumerate(notes):
            fields = list(note.fields)
            row = genanki.Note(types[note.is_cloze], fields, None, note.tags, note.guid, position)
            for card in row.cards:
                card.suspend = note.paused
            row.write_to_db(cursor, note.modified, deck.deck_id, ids)
            if review := schedule.as_review(note.memory, zone):
                cursor.execute(_SET_REVIEW, review)
        database.commit()
        return database.serialize()


def text_file(deck_name: str, notes: Iterable[Note]) -> str:
    file = io.StringIO()
    file.write("#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n")
    file.write("#deck column:3\n#tags column:6\n")
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    for note in notes:
        kind, tags = "Cloze" if note.is_cloze else "Basic", " ".join(note.tags)
        # Anki drops the space, and a spreadsheet then sees no formula.
        writer.writerow([note.guid, kind, deck_name, *map(_no_formula, note.fields), f" {tags}"])
    return file.getvalue()


def _no_formula(html: str) -> str:
    """A first character that a spreadsheet would run is written as its HTML entity."""
    return html if spreadsheet_cell(html) == html else f"&#{ord(html[0])};{html[1:]}"


def _note_types() -> dict[bool, Any]:
    from genanki import Model

    basic = {"name": "Card", "qfmt": "{{Front}}", "afmt": "{{FrontSide}}<hr id=answer>{{Back}}"}
    gaps = {"name": "Cloze", "qfmt": "{{cloze:Text}}", "afmt": "{{cloze:Text}}<br>{{Extra}}"}
    sides, text = [{"name": "Front"}, {"name": "Back"}], [{"name": "Text"}, {"name": "Extra"}]
    return {
        False: Model(_BASIC_ID, "Peldaño basic", sides, [basic], _STYLE),
        True: Model(_CLOZE_ID, "Peldaño cloze", text, [gaps], _STYLE, Model.CLOZE),
    }
