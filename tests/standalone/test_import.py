"""Importing an export into an account."""

import io
import json
from base64 import b64encode
from contextlib import suppress

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from apps.core.errors import AppError
from apps.projects.models import Note, Project
from apps.sessions.models import Message, Rating, Session, Turn
from apps.standalone import importing
from apps.standalone.archive import read_archive
from tests.fixtures.people import api_as
from tests.support.private_mode import DAMAGED, MOMENT, as_file, export_of, exported_message

RATING = {"method": "deductive", "understanding": 4, "stress": 2, "method_fit": 5}
RATING |= {"notes": "Fun", "created_at": MOMENT}


def upload(content):
    return {"file": SimpleUploadedFile("export.json", content)}


def bring(api, data):
    content = data if isinstance(data, bytes) else as_file(data)
    return api.post("/api/private/import", upload(content), format="multipart")


def transcripts():
    sessions = Session.objects.order_by("pk")
    return [[m.content for m in session.messages.order_by("pk")] for session in sessions]


def test_an_import_is_history_and_never_mastery(api, user):
    data = export_of("Half of a half?", "A quarter", "Yes.", mistakes=["Adds them"], rating=RATING)
    data["projects"][0]["sessions"][0]["messages"][2]["evaluation"] = {
        **{"advance": True, "confidence": 1, "reason": "", "applied": True, "fallback_used": False},
        **{"from_step": 1, "to_step": 2, "evidence": "A quarter", "aided": False},
    }
    counts = bring(api, data).json()
    assert counts == {"projects": 1, "sessions": 1, "messages": 3, "already_there": 0}
    session = Session.objects.of(user).get()
    shown = api.get(f"/api/sessions/{session.pk}").json()
    assert (shown["imported"], shown["status"], shown["cycle_step"]) == (True, "ended", 2)
    assert shown["created_at"].startswith("2026-03-01")
    assert transcripts() == [["Half of a half?", "A quarter", "Yes."]]
    assert Rating.objects.get().notes == "Fun"
    assert not Turn.objects.exists()
    assert not Note.objects.exists()


def test_a_subtopic_and_a_picture_come_along_once(api):
    jpeg = io.BytesIO()
    Image.new("RGB", (30, 20)).save(jpeg, "JPEG")
    picture = f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
    data = export_of(messages=[exported_message("user", "", picture=picture)], offer_end=True)
    for _twice in range(2):
        bring(api, data | {"version": 2})
    message = Message.objects.get()
    assert (message.session.subtopic.title, message.session.offer_end) == ("Halves", True)
    assert api.get(message.images[0]).status_code == 200
    assert len(default_storage.listdir("pictures")[1]) == 1

    broken = export_of(messages=[exported_message("user", "?", picture=picture[:60])])
    assert bring(api, broken).json()["code"] == "damaged"


def test_importing_again_adds_only_what_is_new(api):
    first, later = export_of("One", "Two"), export_of("One", "Two", "Three", cycle_step=3)
    bring(api, first)
    assert bring(api, first).json()["already_there"] == 1
    assert bring(api, later).json()["messages"] == 1
    assert bring(api, first).json()["sessions"] == 0
    assert transcripts() == [["One", "Two", "Three"]]
    assert Session.objects.get().cycle_step == 3
    for _twice in range(2):
        bring(api, export_of("One", "Two", "Three", rating=RATING))
    assert (Project.objects.count(), Rating.objects.count()) == (1, 1)


def test_a_session_that_went_on_in_two_browsers_keeps_both_endings(api):
    for _twice in range(2):
        bring(api, export_of("One", "On the phone"))
        bring(api, export_of("One", "On the laptop"))
    assert transcripts() == [["One", "On the phone"], ["One", "On the laptop"]]


def test_two_people_can_import_the_same_file_and_a_deleted_project_can_come_back(api, stranger):
    bring(api, export_of("One"))
    assert bring(api_as(stranger), export_of("One")).json()["projects"] == 1
    Project.objects.of(stranger).delete()
    assert bring(api_as(stranger), export_of("One")).json()["sessions"] == 1
    assert transcripts() == [["One"], ["One"]]


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_gets_a_clear_error_and_changes_nothing(api, name):
    content, code, words = DAMAGED[name]
    response = bring(api, content)
    assert (response.status_code, response.json()["code"]) == (400, code)
    assert words in response.json()["detail"]
    assert not Project.objects.exists()


def test_a_byte_order_mark_and_what_no_database_stores_do_not_stop_it(api):
    assert bring(api, b"\xef\xbb\xbf" + as_file(export_of("a\x00b\ud83d"))).status_code == 200
    assert transcripts() == [["ab"]]


def test_too_many_messages_are_refused_before_any_is_stored(api, monkeypatch):
    monkeypatch.setattr(importing, "MAX_MESSAGES", 2)
    assert bring(api, export_of("One", "Two", "Three")).status_code == 413
    assert not Project.objects.exists()


def test_messages_cost_no_query_each(user, django_assert_max_num_queries):
    with django_assert_max_num_queries(20):
        importing.import_archive(user, as_file(export_of(*map(str, range(300)))))
    assert Message.objects.count() == 300


def test_the_page_imports_and_explains_a_refusal(site):
    assert Client().get("/private/import").status_code == 302
    assert "is not JSON" in site.post("/private/import", upload(b"{")).text
    done = site.post("/private/import", upload(as_file(export_of("**One**"))), follow=True)
    assert "Sessions imported: 1." in done.text
    assert "<markdown-text>**One**" in site.get(Session.objects.get().get_absolute_url()).text


@given(
    st.sampled_from(list(export_of()["projects"][0]["sessions"][0])),
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text() | st.datetimes().map("{}Z".format),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=4,
    ),
)
def test_any_value_in_a_session_is_refused_or_can_be_exported_again(field, value):
    with suppress(AppError):
        archive = read_archive(as_file(export_of(**{field: value})))
        assert read_archive(json.dumps(archive.model_dump(mode="json")).encode()) == archive
