import threading

from django.conf import settings

from apps.core import database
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
