from datetime import UTC, datetime, time
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from apps.invitations.events.serializers import EventSerializer
from apps.invitations.models import Event, Moment

CHURCH = {
    "name": "San Juan",
    "kind": "ceremony",
    "address": "Plaza 8",
    "map_url": "https://m.example",
}
HALL = {"name": "Los Arcos", "kind": "reception", "address": "", "map_url": ""}
PLACES = [CHURCH | {"time": "17:00:00"}, HALL | {"time": "20:00:00"}]
ROWS = [("01:00", "Fin"), ("17:00", "Misa"), ("20:00", "Fiesta")]


@pytest.fixture
def migrate(make_event):
    """Runs the data migration on an event that is stored as the first schema had it."""
    apps = MigrationLoader(connection).project_state(("invitations", "0002_moments")).apps
    place = apps.get_model("invitations", "Place")
    with connection.schema_editor() as editor:
        editor.create_model(place)

    def migrated(hour, places, rows):
        event = make_event(starts_at=datetime(2150, 6, 12, hour or 0, tzinfo=UTC), timezone="UTC")
        Event.objects.update(has_time=hour is not None)
        event.versions.update(texts={"hero.subtitle": "Hola"})
        event.moments.all().delete()
        Moment.objects.bulk_create(Moment(event=event, time=at, title=title) for at, title in rows)
        place.objects.bulk_create(place(event_id=event.pk, **row) for row in places)
        module = import_module("apps.invitations.migrations.0003_merge_places_into_moments")
        module.forwards(apps, connection.schema_editor())
        return Event.objects.get()

    yield migrated
    with connection.schema_editor() as editor:
        editor.delete_model(place)


def test_times_that_agree_become_one_list(migrate):
    event = migrate(17, PLACES, ROWS)
    assert list(event.moments.values_list("title", "time", "place_name")) == [
        ("Misa", time(17), "San Juan"),
        ("Fiesta", time(20), "Los Arcos"),
        ("Fin", time(1), ""),
    ]
    assert not event.times_to_check
    assert event.versions.get().languages == {"hero.subtitle": "es"}


@pytest.mark.parametrize(
    ("hour", "rows"), [(18, ROWS), (16, ROWS), (None, ROWS), (17, [ROWS[1], ("21:00", "Fiesta")])]
)
def test_times_that_disagree_are_all_kept_and_the_host_is_asked(api, site, migrate, hour, rows):
    event = migrate(hour, PLACES, rows)
    shown = api.patch(f"/api/events/{event.pk}", {"name": "Sofi"}).json()
    assert shown["starts_at"] == ("2150-06-12" + (f"T{hour}:00:00+00:00" if hour else ""))
    assert shown["places"] == PLACES
    assert sorted((row["time"][:5], row["title"]) for row in shown["itinerary"]) == sorted(rows)
    assert "times may disagree" in site.get(f"/events/{event.pk}").text


def test_places_with_no_time_are_kept(migrate):
    event = migrate(17, [CHURCH, HALL], [])
    places = EventSerializer(event).data["places"]
    assert places == [CHURCH | {"time": "17:00:00"}, HALL | {"time": None}]
    assert not event.times_to_check
