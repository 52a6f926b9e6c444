from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from apps.core.errors import AppError
from apps.jobs import lifecycle
from apps.jobs.kinds import KINDS, Kind
from apps.jobs.models import Job
from apps.jobs.runner import run_job
from apps.jobs.sweep import sweep
from tests.fixtures.people import api_as


class Killed(BaseException):
    """The worker dies here."""


@pytest.fixture
def submit(user, monkeypatch):
    def submit(handler, **other_kinds):
        for name, function in {"test": handler, **other_kinds}.items():
            monkeypatch.setitem(KINDS, name, Kind("Counting", function))
        return lifecycle.submit(user, "test", {})

    return submit


def state(job):
    job.refresh_from_db()
    return job.status


def expire_leases():
    Job.objects.exclude(lease_until=None).update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_job_is_queued_after_commit_and_reports_its_result(submit, api, published, run_jobs):
    with transaction.atomic():
        job = submit(lambda run: {"answer": 42})
        assert not published
    run_jobs()
    shown = api.get(f"/api/jobs/{job.pk}").json()
    assert (shown["status"], shown["progress"], shown["error"]) == ("completed", 100, None)
    assert shown["result"] == {"answer": 42}


def test_a_job_delivered_twice_runs_once(submit):
    runs = []
    job = submit(lambda run: runs.append(run_job(run.job.pk)))
    run_job(job.pk)
    run_job(job.pk)
    assert len(runs) == 1


def test_a_retry_does_not_pay_again_for_a_checkpoint(submit, api, run_jobs):
    paid = []

    def handler(run):
        first = run.checkpoint("first", lambda: paid.append("first") or "kept")
        if len(paid) < 2:
            paid.append("failure")
            raise AppError("outage", "The provider is down.")
        return {"first": first}

    job = submit(handler)
    run_jobs()
    assert api.get(f"/api/jobs/{job.pk}").json()["error"] == "The provider is down."
    api.post(f"/api/jobs/{job.pk}/retry")
    run_jobs()
    assert state(job) == "completed" and job.result == {"first": "kept"}
    assert paid == ["first", "failure"]
    assert api.post(f"/api/jobs/{job.pk}/retry").status_code == 409


def test_a_cancelled_job_stores_nothing_more(submit, api, run_jobs):
    written = []

    def handler(run):
        api.post(f"/api/jobs/{run.job.pk}/cancel")
        run.store("write", lambda: written.append(1))

    job = submit(handler)
    run_jobs()
    assert state(job) == "cancelled" and not written


def test_a_crash_fails_the_job_without_showing_its_insides(submit, run_jobs):
    job = submit(lambda run: {}["secret"])
    run_jobs()
    assert state(job) == "failed" and "secret" not in job.error


def test_the_sweep_requeues_a_dead_workers_job_but_not_for_ever(submit, run_jobs):
    def handler(run):
        raise Killed

    job = submit(handler)
    for expected in ("pending", "pending", "failed"):
        with pytest.raises(Killed):
            run_jobs()
        sweep()
        assert state(job) == "running"
        expire_leases()
        sweep()
        assert state(job) == expected


def test_a_dead_neighbours_job_need_not_wait_for_its_lease(submit, settings):
    job = submit(lambda run: None)
    lease = timezone.now() + timedelta(hours=1)
    Job.objects.update(status="running", holder="gone", lease_until=lease)
    (settings.RUN_DIR / "gone.process").touch()
    sweep()
    assert state(job) == "pending"


def test_a_job_submitted_while_the_broker_is_down_is_sent_later(submit, monkeypatch, run_jobs):
    with monkeypatch.context() as down:
        down.setattr("apps.jobs.celery.publish", None)
        job = submit(lambda run: None)
    sweep()
    run_jobs()
    assert state(job) == "completed"


def test_parts_run_a_few_at_a_time_and_one_can_be_retried_alone(submit, published, run_jobs):
    ran = []

    def part(run):
        ran.append(run.payload["n"])
        assert len(published) < lifecycle.PARTS_AT_ONCE
        if run.payload["n"] in (2, 4) and len(ran) <= 6:
            raise AppError("outage", "Down.")
        return run.payload

    def whole(run):
        parts = run.gather("part", [{"n": n} for n in range(6)])
        return {"missing": [p.position for p in parts if p.status != "completed"]}

    job = submit(whole, part=part)
    run_jobs()
    assert state(job) == "completed" and job.result == {"missing": [2, 4]}
    lifecycle.retry(job, position=4)
    run_jobs()
    assert state(job) == "completed" and job.result == {"missing": [2]}
    assert ran == [0, 1, 2, 3, 4, 5, 4]


def test_only_its_owner_sees_a_job(submit, site, stranger):
    job = submit(lambda run: None)
    assert "Counting" in site.get("/jobs").text and "<progress" in site.get(f"/jobs/{job.pk}").text
    assert api_as(stranger).post(f"/api/jobs/{job.pk}/cancel").status_code == 404
