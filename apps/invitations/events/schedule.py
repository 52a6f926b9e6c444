"""An event's one list of moments. Nothing here touches the database.

`starts_at`, `places`, `itinerary` and `venue` are views of the list, and a change to any of them
is a change to the moments behind it.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from datetime import time, timedelta
from typing import Any

from apps.core.text import fold
from apps.invitations.choices import PlaceKind
from apps.invitations.models import Moment

Row = dict[str, Any]

_PLACE = {"place_name": "", "address": "", "map_url": "", "kind": PlaceKind.VENUE.value}
_TITLE = {"title": ""}
_BLANK: Row = {**_TITLE, "time": None, **_PLACE}
_NIGHT_ENDS = time(6)
_MIN_GAP_BEFORE_START = timedelta(hours=5)


def after_start(hour: time, start: time) -> timedelta:
    """Negative if it comes first. For a party at 20:00, 01:00 is later and 16:00 earlier."""
    offset = timedelta(hours=hour.hour - start.hour, minutes=hour.minute - start.minute)
    is_next_day = hour <= _NIGHT_ENDS and -offset >= _MIN_GAP_BEFORE_START
    return offset + timedelta(days=is_next_day)


def in_order(moments: Sequence[Moment], start: time | None) -> list[Moment]:
    """A moment with no time stays behind the one that it followed."""
    anchor = start or next((m.time for m in moments if m.time is not None), time())
    keys, key = [], timedelta.min
    for moment in moments:
        key = key if moment.time is None else after_start(moment.time, anchor)
        keys.append(key)
    return [moments[index] for index in sorted(range(len(moments)), key=keys.__getitem__)]


def rescheduled(stored: Sequence[Moment], changes: Row, old_start: time | None) -> list[Moment]:
    """The list after `changes`: `moments`, `places`, `itinerary`, `venue` and `start`, a time.

    A view that is sent back unchanged changes nothing, so a client may return the whole event.
    """
    moments = [copy(moment) for moment in stored] or [Moment(time=old_start)]
    first, before = moments[0], {m.number: m.time for m in stored}
    views = {
        "moments": (stored, _BLANK),
        "places": ([m for m in stored if m.place_name], _PLACE),
        "itinerary": ([m for m in stored if m.title and m.time is not None], _TITLE),
    }
    start = changes.get("start", old_start)
    for moment in moments[:1] if old_start is None else moments:
        if moment.time == old_start:
            moment.time = start
    for name, (shown, part) in views.items():
        if name not in changes or not _differs(changes[name], shown, part):
            continue
        if name == "moments":
            moments = _with_moments(moments, changes[name], before) or [Moment(time=start)]
        else:
            moments = _with_view(moments, changes[name], part, before)
    if not stored and all(moment.time is None for moment in moments):
        moments[0].time = start
    if any(moment is first for moment in moments) and first.time is not None:
        start = first.time
    moments = _without_blanks(in_order(moments, start))
    if changes.get("venue"):
        _rename_first_place(moments, changes["venue"])
    return moments


def _differs(rows: Sequence[Row], moments: Sequence[Moment], part: Row) -> bool:
    fields = {"time": None, **part}
    sent = [[row.get(name, blank) for name, blank in fields.items()] for row in rows]
    return sent != [[getattr(moment, name) for name in fields] for moment in moments]


def _with_moments(
    moments: list[Moment], rows: Sequence[Row], before: dict[int, time | None]
) -> list[Moment]:
    matches = matched(rows, moments, "number", "title", "place_name")
    result = []
    for index, row in enumerate(rows):
        moment = matches.get(index) or Moment()
        # The kind labels the place, and must not outlive the title that it went with.
        kind = moment.kind if row.get("title", "") == moment.title else PlaceKind.VENUE.value
        if moment.number and row.get("time") == before[moment.number]:
            row = row | {"time": moment.time}  # it may have moved with the start
        result.append(_assign(moment, _BLANK | {"kind": kind}, row))
    return result


def _with_view(
    moments: list[Moment], rows: Sequence[Row], part: Row, before: dict[int, time | None]
) -> list[Moment]:
    """Replace the places, or the titles. A moment that is moved takes its other part along."""
    key = next(iter(part))
    shown = [m for m in moments if getattr(m, key) and (part is _PLACE or m.time is not None)]
    matches = matched(rows, shown, key, "time", by_position=True)
    for moment in shown:
        if not any(moment is kept for kept in matches.values()):
            was_an_item = part is _TITLE or moment.kind != PlaceKind.VENUE
            if _is_blank(_assign(moment, part, {})) and was_an_item and len(moments) > 1:
                moments = [other for other in moments if other is not moment]
    for index, moment in matches.items():
        hour = rows[index].get("time")
        if hour is not None and hour != before.get(moment.number):
            moment.time = hour
        _assign(moment, part, rows[index])
    new = [(index, row) for index, row in enumerate(rows) if index not in matches]
    for index, row in sorted(new, key=lambda each: each[1].get("time") is None):
        hour = row.get("time")
        joins = (
            moments[:1] if hour is None and not index else [m for m in moments if m.time == hour]
        )
        free = next((moment for moment in joins if not getattr(moment, key)), None)
        if free is None:
            moments = [*moments, free := Moment(time=hour)]
        _assign(free, part, row)
    return moments


def matched(
    rows: Sequence[Row], moments: Sequence[Moment], *fields: str, by_position: bool = False
) -> dict[int, Moment]:
    """The moment that each row stands for, by the first of `fields` in which they agree."""
    free, matches = list(moments), {}

    def pair(agree: Callable[[Row, Moment], bool]) -> None:
        for index, row in enumerate(rows):
            found = next((at for at, moment in enumerate(free) if agree(row, moment)), None)
            if index not in matches and found is not None:
                matches[index] = free.pop(found)

    for field in fields:
        pair(lambda row, moment, field=field: _same(row.get(field), getattr(moment, field)))  # type: ignore[misc]
    if by_position and len(rows) == len(moments):
        pair(lambda row, moment: True)
    return matches


def _same(sent: object, stored: object) -> bool:
    return bool(sent) and fold(str(sent)) == fold(str(stored))


def _assign(moment: Moment, defaults: Row, row: Row) -> Moment:
    for name, default in defaults.items():
        setattr(moment, name, row.get(name, default))
    return moment


def _is_blank(moment: Moment) -> bool:
    return not (moment.title or moment.place_name or moment.address or moment.map_url)


def _without_blanks(moments: list[Moment]) -> list[Moment]:
    """A bare time is kept only as the start, and only if nothing else is at that time."""
    rest = [moment for moment in moments[1:] if not _is_blank(moment)]
    if _is_blank(moments[0]) and rest and rest[0].time == moments[0].time:
        return rest
    return [moments[0], *rest]


def _rename_first_place(moments: Iterable[Moment], name: str) -> None:
    first = min(moments, key=lambda moment: not moment.place_name)
    if first.place_name != name:  # the old address and map would lead guests to the old place
        first.place_name, first.address, first.map_url = name, "", ""
