import io
import json
import threading
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import CASCADE
from django.utils import timezone
from PIL import Image

from apps.accounts.joining import add_user, invite
from apps.accounts.models import Invite, Organization, Owned, User
from apps.console.account.archive import sources
from apps.console.models import Export
from apps.generations import reports
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Call
from apps.generations.gateway import complete
from apps.generations.models import DailyTotal, Generation
from apps.jobs.kinds import KINDS, Kind
from apps.jobs.models import Job
from apps.jobs.sweep import housekeeping
from apps.materials.models import Material
from apps.projects.models import Project
from apps.providers.models import Connection
from apps.providers.types import Message, Usage
from apps.quotas import counters
from apps.quotas.models import Reservation
from tests.fixtures.learning import eventually, verdict
from tests.fixtures.people import PASSWORD, api_as, site_as

KEY = "sk-proj-my-own-secret-key"


@pytest.fixture
def material(add_file):
    return add_file("Notes.txt", "My own notes")


@pytest.fixture
def export(api, run_jobs):
    def files():
        job = api.post("/api/me/export").json()["job_id"]
        run_jobs()
        url = api.get(f"/api/jobs/{job}").json()["result"]["url"]
        archive = zipfile.ZipFile(io.BytesIO(b"".join(api.get(url).streaming_content)))
        return {name: archive.read(name) for name in archive.namelist()}

    return files


def leave(user, password=PASSWORD):
    return api_as(user).post("/api/me/delete", {"password": password})


def money_of(user):
    return counters.read(counters.money_key(user.organization_id, counters.today()))[0]


def test_the_export_has_all_of_mine_and_no_key(api, user, stranger, material, spend, export):
    Project.objects.create(owner=stranger, topic="Not mine")
    assert api.patch("/api/providers/openai", {"api_key": KEY}).status_code == 200
    api.post("/api/tokens", {"name": "My script"})
    for who in (user, user, stranger):
        spend(who)
    files = export()
    assert files[f"materials/{material.pk}.txt"] == b"My own notes"
    assert [float(row["cost_usd"]) for row in json.loads(files["ledger.json"])] == [0.25, 0.25]
    everything = b"".join(files.values()).decode()
    assert "My script" in everything and "Fractions" in everything
    for secret in (KEY, Connection.objects.get().encrypted_key, user.password, "Not mine", "pld_"):
        assert secret not in everything


def test_a_lost_file_is_named_and_withholds_nothing_else(material, export):
    default_storage.delete(material.file.name)
    files = export()
    assert json.loads(files["missing-files.json"]) == [f"materials/{material.pk}.txt"]
    assert "account.json" in files


def test_an_export_is_its_owners_alone_and_lasts_a_day(site, superuser, export):
    export()
    first = Export.objects.get().file.name
    export()
    second = Export.objects.get().file.name
    assert not default_storage.exists(first)
    assert site_as(superuser).get("/settings/data/download").status_code == 404
    housekeeping()
    assert site.get("/settings/data/download").status_code == 200
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert site.get("/settings/data/download").status_code == 404
        housekeeping()
    assert not default_storage.exists(second)


def test_asking_twice_starts_one_export(api):
    assert api.post("/api/me/export").json() == api.post("/api/me/export").json()


def test_every_app_that_holds_a_users_rows_exports_them():
    holders = {
        model._meta.app_config.name
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model is User and field.remote_field.on_delete is CASCADE
        if model is not Export and model.__module__.startswith("apps.")
    }
    assert holders - sources().keys() == set(), "Give each of these apps a personal.py."


def test_deleting_needs_the_password_and_allows_few_guesses(user, site):
    assert "not your password" in site.post("/settings/data/delete", {"password": "no"}).text
    assert [leave(user, "no").status_code for _ in range(5)] == [400] * 4 + [429]
    assert User.objects.get().is_active


def test_deleting_removes_rows_and_files_and_keeps_the_money(user, site, material, spend, export):
    spend(user)
    export()
    files = [material.file.name, Export.objects.get().file.name]
    page = site.post("/settings/data/delete", {"password": PASSWORD}, follow=True)
    assert "Your account and your data are deleted." in page.text
    assert not any(model.objects.exists() for model in (User, Project, Material, Job))
    assert not any(map(default_storage.exists, files))
    assert list(Generation.objects.values_list("user", "cost_usd")) == [(None, 0.25)]
    assert reports.totals(DailyTotal.objects.filter(user=None)).cost_usd == 0.25


def test_what_each_app_stores_is_exported_and_then_deleted(
    api, user, project, export, run_jobs, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    photo = io.BytesIO()
    Image.new("RGB", (400, 400), "teal").save(photo, "PNG")
    party = {"name": "My party", "type": "birthday", "starts_at": "2099-05-01T18:00"}
    event = f"/api/events/{api.post('/api/events', party).json()['id']}"
    upload = {"file": ContentFile(photo.getvalue(), "photo.png")}
    stored = [
        api.post(f"{event}/photos", upload, format="multipart"),
        api.post(f"{event}/guests", {"name": "My guest"}),
        api.post(f"/api/projects/{project.pk}/cards", {"front": "My card", "back": "Its back"}),
        api.post(f"/api/projects/{project.pk}/materials", {"title": "A", "text": "My notes"}),
        api.post("/api/imports", {"text": "User\nMy question\nAssistant\nIts answer"}),
    ]
    assert [response.data for response in stored if response.status_code > 299] == []
    everything = b"".join(export().values())
    for mine in (b"My party", b"My guest", b"My card", b"My notes", b"My question"):
        assert mine in everything

    api.post("/api/imports", {"text": "User\nStill waiting\nAssistant\nTo be read"})
    assert leave(user).status_code == 204
    run_jobs()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert not [m for m in apps.get_models() if issubclass(m, Owned) and m._base_manager.exists()]


def test_deleting_stops_a_running_turn_and_counts_it(user, learner, provider):
    provider.replies("One two three", stall_after=1).answers(verdict())
    learner.leave_mid_reply("Hello")
    assert leave(user).status_code == 204
    eventually(lambda: not Reservation.objects.filter(state="open").exists())
    assert Generation.objects.get(purpose="reply").finish == "cancelled"
    assert money_of(user).held == 0 < money_of(user).used


def test_a_call_that_outlives_the_account_is_still_counted(user, provider, worker, monkeypatch):
    def ask(run):
        complete(action_of(run), Call("essay", "", [Message("user", "Write")], 100))

    monkeypatch.setitem(KINDS, "essay", Kind("Essay", ask))
    gate = threading.Event()
    provider.replies("One two three", gate=gate, usage=Usage(1000, 1000))
    submit_action(user, "essay", {})
    eventually(lambda: provider.requests)
    assert leave(user).status_code == 204
    gate.set()
    row = eventually(Generation.objects.filter(status="completed").first)
    assert row.user_id is None and row.cost_usd > 0
    assert (money_of(user).used, money_of(user).held) == (counters.to_nano(row.cost_usd), 0)
    assert reports.totals(DailyTotal.objects.all()).cost_usd == row.cost_usd


def test_the_last_superuser_cannot_leave(superuser, make_user):
    make_user("retired", org=None, is_superuser=True, is_active=False)
    assert leave(superuser).json()["code"] == "last_superuser"
    make_user("heir", org=None, is_superuser=True)
    assert leave(superuser).status_code == 204


def test_an_organization_keeps_an_owner_and_its_key_only_while_it_has_members(make_user, user):
    owner = make_user("marta", is_owner=True)
    Connection.objects.create(organization=owner.organization, provider="openai", encrypted_key="x")
    invite(owner.organization)
    assert leave(owner).json()["code"] == "last_owner"
    site_as(owner).post(f"/settings/organization/members/{user.pk}", {"change": "promote"})
    assert leave(owner).status_code == 204
    assert Connection.objects.exists()
    assert leave(user).status_code == 204
    assert not Connection.objects.exists() and not Invite.objects.exists()
    assert add_user("next", "Class 3B").is_owner


def test_an_organization_named_for_its_last_member_loses_the_name(make_user):
    assert leave(make_user("luz", org="Luz's family", is_owner=True)).status_code == 204
    assert "luz" not in Organization.objects.get().name.lower()
