from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    level: Level
    seen: str
    mend: str = ""


def ok(seen: str) -> Finding:
    return Finding(Level.OK, seen)


def warning(seen: str, mend: str) -> Finding:
    return Finding(Level.WARNING, seen, mend)


def failed(seen: str, mend: str) -> Finding:
    return Finding(Level.FAILED, seen, mend)
