import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
from django.conf import settings

from apps.accounts.models import User
from apps.core import database
from apps.materials import intake
from apps.ops import handler
from apps.sessions import live
from apps.sessions.models import Turn
from tests.fixtures.learning import eventually, verdict


def test_a_turn_keeps_its_lease_while_every_database_thread_is_busy(learner, provider, monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 0)
    gate, busy = threading.Event(), threading.Barrier(settings.DATABASE_THREADS + 1)
    provider.replies(gate=gate).answers(verdict())
    learner.leave_mid_reply("Hello")
    for _ in range(settings.DATABASE_THREADS):
        database.executor.submit(lambda: (busy.wait(), gate.wait()))
    try:
        busy.wait(60)
        lease = Turn.objects.get().lease_until
        assert eventually(lambda: Turn.objects.get().lease_until > lease)
    finally:
        gate.set()
    assert learner.events("stream", "GET")[-1][1]["ai_error"] is None


def test_sign_ins_wait_their_turn_and_hold_nothing_else_up(server, user, monkeypatch):
    gate, hashing = threading.Event(), []
    crowd = handler.HASHING_THREADS + 2
    monkeypatch.setattr(handler, "_hashing_places", asyncio.Semaphore(crowd))
    monkeypatch.setattr(User, "check_password", lambda *_: hashing.append(1) or gate.wait(60))
    csrf = "a" * 32

    def sign_in():
        form = {"username": "ana", "password": "any", "csrfmiddlewaretoken": csrf}
        return http.post("/login", data=form, headers={"Cookie": f"csrftoken={csrf}"}).status_code

    with (
        httpx.Client(base_url=server, trust_env=False, timeout=60) as http,
        ThreadPoolExecutor(crowd) as pupils,
    ):
        try:
            waiting = [pupils.submit(sign_in) for _ in range(crowd)]
            assert eventually(handler._hashing_places.locked)
            assert (http.get("/login").status_code, sign_in()) == (200, 429)
            assert len(hashing) <= handler.HASHING_THREADS
        finally:
            gate.set()
        assert [each.result() for each in waiting] == [302] * crowd


def test_large_uploads_wait_their_turn_and_a_small_one_does_not(learner, project, monkeypatch):
    gate, entered, add = threading.Event(), [], intake.add_material

    def slowly(project, file, title):
        if file.size > handler.LARGE_BODY:
            entered.append(file)
            gate.wait(60)
        return add(project, file, title)

    def upload(text):
        url = f"/api/projects/{project.pk}/materials"
        return learner.http.post(url, files={"file": ("notes.txt", text)}).status_code

    monkeypatch.setattr(handler, "LARGE_BODY", 2000)
    monkeypatch.setattr(intake, "add_material", slowly)
    with ThreadPoolExecutor(4) as pupils:
        try:
            waiting = [pupils.submit(upload, f"Book {n}. " * 500) for n in range(4)]
            assert eventually(lambda: len(entered) >= 2)
            assert (upload("A short note."), len(entered)) == (202, 2)
        finally:
            gate.set()
        assert [each.result() for each in waiting] == [202] * 4
