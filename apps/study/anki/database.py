"""Reading the SQLite database in a package, in schema 11 (JSON) or 18 (tables of protobufs)."""

import json
import os
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from apps.core import disk
from apps.core.limits import MB
from apps.study.anki import protobuf
from apps.study.anki.archive import Archive, too_big

MAX_COLLECTION_BYTES = 500 * MB
MAX_CARDS = 100_000
MAX_REVIEWS = 2_000_000
_MAX_VALUE_BYTES = 20 * MB
_MAX_MILLION_STEPS = 2000  # of SQLite's machine; the largest package allowed takes a tenth
# New cards keep their order, but those of one note are spread out: each gives the other away.
_ORDER = "CASE type WHEN 0 THEN due + 25 * ord ELSE -1 END, nid, ord"


class NoteType(NamedTuple):
    name: str
    is_cloze: bool
    fields: list[str]
    templates: dict[int, tuple[str, str, str]]  # name, question, answer


class AnkiCard(NamedTuple):
    id: int
    guid: str
    note_type: int
    modified: int
    tags: str
    fields: str
    ordinal: int
    deck: int
    type: int
    queue: int
    due: int
    interval: int
    ease: int
    data: str


@contextmanager
def opened(archive: Archive) -> Iterator["Database"]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "collection")
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        with disk.GuardedFile(os.open(path, flags), folder) as file:
            if not archive.unpack_collection(file, MAX_COLLECTION_BYTES):
                raise too_big()
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            yield Database(connection)


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        steps = count()
        connection.set_progress_handler(lambda: next(steps) > _MAX_MILLION_STEPS, 1_000_000)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        connection.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        connection.text_factory = lambda text: text.decode(errors="replace")
        self._run = connection.execute
        self._run("PRAGMA trusted_schema = OFF")
        kinds = dict(self._run("SELECT name, type FROM sqlite_master"))
        if "view" in kinds.values():  # Anki has none, and one could compute without end
            raise sqlite3.DatabaseError
        self._has_tables = "notetypes" in kinds
        for table, most in (("cards", MAX_CARDS), ("revlog", MAX_REVIEWS)):
            if self._one(f"SELECT count(*) FROM {table}") > most:
                raise too_big()

    def _one(self, sql: str) -> Any:
        row = self._run(sql).fetchone()
        return row and row[0]

    def created(self) -> tuple[int, int | None]:
        """When day 0 began, and the minutes west of UTC at which it did, if known."""
        if self._has_tables:
            offset = json.loads(
                self._one("SELECT val FROM config WHERE key = 'creationOffset'") or "null"
            )
        else:
            offset = json.loads(self._one("SELECT conf FROM col") or "{}").get("creationOffset")
        return self._one("SELECT crt FROM col"), offset

    def decks(self) -> dict[int, list[str]]:
        """The path of each deck that holds cards."""
        if self._has_tables:
            names = dict(self._run("SELECT id, name FROM decks NOT INDEXED"))
        else:
            decks = json.loads(self._one("SELECT decks FROM col"))
            names = {int(key): deck["name"] for key, deck in decks.items()}
        used = self._run("SELECT DISTINCT iif(odid, odid, did) FROM cards")
        return {
            key: names[key].replace("\x1f", "::").split("::") for (key,) in used if key in names
        }

    def note_types(self) -> dict[int, NoteType]:
        if not self._has_tables:
            models = json.loads(self._one("SELECT models FROM col"))
            return {int(key): _from_json(model) for key, model in models.items()}
        types = {
            key: NoteType(name, dict(protobuf.fields(config)).get(1) == 1, [], {})
            for key, name, config in self._run("SELECT id, name, config FROM notetypes")
        }
        for key, name in self._run("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
            if key in types:
                types[key].fields.append(name)
        for key, ordinal, name, config in self._run(
            "SELECT ntid, ord, name, config FROM templates"
        ):
            if key in types:
                sides = dict(protobuf.fields(config))
                question, answer = (sides.get(number, b"").decode() for number in (1, 2))
                types[key].templates[ordinal] = (name, question, answer)
        return types

    def card_ids(self) -> list[int]:
        return [key for (key,) in self._run(f"SELECT id FROM cards ORDER BY {_ORDER}")]

    def cards(self, ids: Sequence[int]) -> Iterator[AnkiCard]:
        """A card in a filtered deck has its home deck and its due date there."""
        sql = """SELECT c.id, n.guid, n.mid, n.mod, n.tags, n.flds, c.ord, iif(odid, odid, did),
            type, queue, iif(odid AND odue, odue, due), ivl, factor, c.data
            FROM cards c JOIN notes n ON n.id = c.nid WHERE c.id = ?"""
        return (AnkiCard(*row) for key in ids if (row := self._run(sql, [key]).fetchone()))

    def reviews(self, ids: Sequence[int]) -> dict[int, list[tuple[int, int, int]]]:
        """By card, oldest first: time, rating and duration. A rescheduling has no rating."""
        marks = ",".join("?" * len(ids))
        sql = f"SELECT cid, id, ease, time FROM revlog WHERE cid IN ({marks}) ORDER BY cid, id"
        found = defaultdict(list)
        for card, at, rating, taken in self._run(sql, ids):
            if rating in (1, 2, 3, 4):
                found[card].append((at, rating, taken))
        return found


def _from_json(model: dict[str, Any]) -> NoteType:
    templates = {
        ordinal: (each["name"], each["qfmt"], each["afmt"])
        for ordinal, each in enumerate(model["tmpls"])
    }
    fields = [field["name"] for field in model["flds"]]
    return NoteType(model["name"], model.get("type") == 1, fields, templates)
