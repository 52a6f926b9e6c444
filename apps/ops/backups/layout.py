"""What is where in the zip."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST = "peldano.json"
SECRET_KEY, FERNET_KEY = "keys/secret.key", "keys/fernet.key"
FILES = "files/"


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_at: datetime
    migrations: list[tuple[str, str]]
    rows: dict[str, int]  # by table
    files: int
    last_ids: dict[str, int] = {}  # by table; the first release did not record them

    @property
    def summary(self) -> str:
        return f"the database ({sum(self.rows.values()):,} rows), files ({self.files:,}) and keys"


def table_entry(table: str) -> str:
    return f"database/{table}.jsonl"
