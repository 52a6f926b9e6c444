"""Jobs that wait: for a busy provider, and for their share of the worker."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from apps.generations.actions import action_of, submit_action
from apps.generations.call import Call
from apps.generations.gateway import complete
from apps.jobs import lifecycle
from apps.jobs.kinds import KINDS, Kind
from apps.jobs.models import Job
from apps.jobs.runner import run_job
from apps.jobs.sweep import sweep
from apps.providers import breaker
from apps.providers.routes import routes_for
from apps.providers.types import Message
from tests.fixtures.people import site_as

CALL = Call("analysis", "", [Message("user", "Read this.")], max_tokens=10)


@pytest.fixture
def job(user, provider, monkeypatch, mid_month):
    """An analysis in five parts."""

    def whole(run):
        parts = run.gather("part", [{}] * 5)
        return {"read": sum(part.status == "completed" for part in parts)}

    def part(run):
        return {"text": complete(action_of(run), CALL).value}

    monkeypatch.setattr("apps.generations.attempt.PAUSES", (0, 0))
    monkeypatch.setitem(KINDS, "whole", Kind("Analysis", whole))
    monkeypatch.setitem(KINDS, "part", Kind("Part", part))
    return submit_action(user, "whole", {}, subject="My chat\nabout limits", url="/")


@pytest.fixture
def after(mid_month, run_jobs, job):
    def let_pass(seconds):
        mid_month.shift(timedelta(seconds=seconds))
        sweep()
        run_jobs(waits=True)
        job.refresh_from_db()
        return job

    return let_pass


@pytest.mark.parametrize("how", [{"failure": "rate_limit"}, {"status": 503}])
def test_a_job_waits_out_a_busy_provider(after, provider, how):
    provider.fails(**how)
    assert after(0).is_open and "goes on by itself" in after(0).note
    provider.recovers()
    job = after(61)
    job = after(61) if job.is_open else job
    assert (job.result, job.is_partial, job.note) == ({"read": 5}, False, "")


def test_a_job_waits_for_an_open_breaker_without_calling(after, provider, user):
    for _ in range(3):
        breaker.record(breaker.admit(routes_for(user)[0]), False)
    assert after(0).is_open and after(30).is_open and not provider.requests
    assert after(35).result == {"read": 5}


def test_a_job_gives_up_on_a_provider_that_stays_busy(after, provider):
    provider.fails(failure="rate_limit")
    after(0)
    job = after(16 * 60)
    assert not job.is_open
    assert set(job.parts.values_list("error_code", flat=True)) == {"rate_limit"}


def test_a_waiting_job_can_be_cancelled(after, provider, job):
    provider.fails(failure="rate_limit")
    lifecycle.cancel(after(0))
    asked = len(provider.requests)
    assert after(120).status == "cancelled" and len(provider.requests) == asked


def test_a_partial_job_says_so_and_one_retry_does_the_rest(after, provider, site, api, staff):
    provider.fails(status=400, times=2)
    job = after(0)
    listed = site.get("/jobs").text
    assert "Partly done" in listed and "Analysis: My chat about limits" in listed
    assert site.get(f"/jobs/{job.pk}").text.count("Retry all") == 1
    assert api.get(f"/api/jobs/{job.pk}").json()["missing_parts"] == 2
    assert "My chat" not in site_as(staff).get(f"/admin/jobs/job/{job.pk}/change/").text
    site.post(f"/jobs/{job.pk}/retry")
    assert (after(0).result, job.is_partial, len(provider.requests)) == ({"read": 5}, False, 7)


def test_the_last_thread_is_kept_for_somebody_else(
    user, stranger, monkeypatch, settings, published, run_jobs
):
    settings.WORKER_THREADS, order = 2, []

    def long(run):
        for other in (second, short):  # as the worker's other thread would
            run_job(other.pk)
        order.append("long")

    monkeypatch.setitem(KINDS, "long", Kind("Long", long))
    monkeypatch.setitem(KINDS, "note", Kind("Short", lambda run: order.append(run.user.username)))
    first = lifecycle.submit(user, "long", {})
    second, short = (lifecycle.submit(owner, "note", {}) for owner in (user, stranger))
    published[:] = [first.pk]
    run_jobs()
    assert order == ["otto", "long", "ana"]
    assert set(Job.objects.values_list("attempts", flat=True)) == {1}


def test_a_job_in_parts_lets_its_owners_other_job_through(job, user, monkeypatch, settings, after):
    settings.WORKER_THREADS, seen = 2, []
    monkeypatch.setitem(KINDS, "note", Kind("Short", lambda run: None))

    def part(run):
        short = lifecycle.submit(user, "note", {})
        run_job(short.pk)
        seen.append(Job.objects.get(pk=short.pk).status)

    monkeypatch.setitem(KINDS, "part", Kind("Part", part))
    after(0)
    assert seen == ["completed"] * 5


def test_an_upgrade_marks_the_jobs_that_had_ended_partial(after, provider):
    provider.fails(status=400, times=2)
    job = after(0)
    Job.objects.update(missing_parts=0)
    migration = import_module("apps.jobs.migrations.0003_count_missing_parts")
    migration.count_missing_parts(apps, SimpleNamespace(connection=connection))
    assert Job.objects.get(missing_parts=2) == job
