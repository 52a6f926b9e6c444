"""Make one list of each event's start, places and itinerary.

No time is changed or dropped, since only the host knows which of two is right. An event whose
times may disagree is marked, so that the studio asks.
"""

from datetime import time, timedelta
from zoneinfo import ZoneInfo

from django.db import migrations


def after_start(hour, start):
    offset = timedelta(hours=hour.hour - start.hour, minutes=hour.minute - start.minute)
    return offset + timedelta(days=hour <= time(6) and -offset >= timedelta(hours=5))


def merge(Moment, start, itinerary, places):
    moments = list(itinerary)

    def moment_at(hour):
        free = next((m for m in moments if m.time == hour and not m.place_name), None)
        if free is None:
            moments.append(free := Moment(time=hour))
        return free

    for place in sorted(places, key=lambda place: place.time is None):
        hour = place.time
        is_start_taken = any(m.time == start and m.place_name for m in moments)
        if hour is None and place is places[0] and not is_start_taken:
            hour = start
        moment = moment_at(hour)
        moment.place_name, moment.kind = place.name, place.kind
        moment.address, moment.map_url = place.address, place.map_url
    if not any(moment.time == start for moment in moments):
        moments.append(Moment(time=start))
    timed = [moment for moment in moments if moment.time is not None]
    untimed = [moment for moment in moments if moment.time is None]
    anchor = start or next((moment.time for moment in timed), None)
    timed.sort(key=lambda moment: after_start(moment.time, anchor))
    return timed + untimed if start else untimed + timed


def may_disagree(start, itinerary, places, first):
    listed, at_places = {row.time for row in itinerary}, {p.time for p in places} - {None}
    if not listed | at_places:
        return False
    is_unlisted = bool(listed and at_places - listed)
    return first.time != start or start not in listed | at_places or is_unlisted


def forwards(apps, schema_editor):
    Event, Moment, Place, Version = (
        apps.get_model("invitations", name).objects.using(schema_editor.connection.alias)
        for name in ("Event", "Moment", "Place", "Version")
    )
    for event in Event.iterator():
        local = event.starts_at.astimezone(ZoneInfo(event.timezone))
        start = local.time() if event.has_time else None
        itinerary = list(Moment.filter(event=event).order_by("pk"))
        places = list(Place.filter(event=event).order_by("pk"))
        moments = merge(Moment.model, start, itinerary, places)
        Moment.filter(event=event).delete()
        for number, moment in enumerate(moments, 1):
            moment.pk, moment.event, moment.number = None, event, number
        Moment.bulk_create(moments)
        Event.filter(pk=event.pk).update(
            last_moment_number=len(moments),
            times_to_check=may_disagree(start, itinerary, places, moments[0]),
        )
        versions = list(Version.filter(event=event).only("texts"))
        for version in versions:
            version.languages = dict.fromkeys(version.texts, event.language)
        Version.bulk_update(versions, ["languages"], 200)


class Migration(migrations.Migration):
    dependencies = [("invitations", "0002_moments")]
    operations = [migrations.RunPython(forwards, elidable=False)]
