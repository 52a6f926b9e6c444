"""Two machines, each with a web process and a worker, on one PostgreSQL and one Redis."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

from apps.core.secrets import new_secret
from tests.fixtures.learning import Learner, verdict
from tests.fixtures.redis import RedisServer
from tests.support import drills
from tests.support.drills import FINDINGS, LONG_AGO, until
from tests.support.installation import Installation

pytestmark = pytest.mark.processes

SHARED_FOLDER = "django.core.files.storage.FileSystemStorage"
USERS = """
from apps.accounts.joining import add_user
from apps.accounts.tokens import issue_token
for n in range(20):
    print(issue_token(add_user(f"user{n}", f"Class {n}", False))[1])
"""


@pytest.fixture(scope="module")
def _cluster(tmp_path_factory, _postgres, _vendors):
    """All four start at once on an empty database, as after `docker compose up`."""
    _postgres.start()
    broker = RedisServer(tmp_path_factory.mktemp("redis"))
    broker.start()
    files = tmp_path_factory.mktemp("files")
    shared = {
        "DATABASE_URL": _postgres.new_database(),
        "REDIS_URL": broker.url,
        "PELDANO_SECRET_KEY": new_secret(48),
        "PELDANO_FERNET_KEY": new_secret(),
        "PELDANO_STORAGE": json.dumps(
            {"BACKEND": SHARED_FOLDER, "OPTIONS": {"location": str(files)}}
        ),
        "PELDANO_METRICS_TOKEN": "scraper",
        "PELDANO_API_RATE": "1000000",
        "PELDANO_PROVIDER_TIMEOUT": "300",
        **_vendors.environment("openai"),
    }
    with ExitStack() as stack:
        stack.callback(broker.stop)
        folders = (tmp_path_factory.mktemp("machine") for _ in range(2))
        machines = [stack.enter_context(Installation(folder, **shared)) for folder in folders]
        webs = [machine.start("serve", "--port", 0) for machine in machines]
        workers = [machine.start("worker") for machine in machines]
        for machine, web, worker in zip(machines, webs, workers, strict=True):
            machine.ready(web)
            worker.says("worker is running")
        site = machines[0]
        tokens = site.python(USERS).split()
        yield SimpleNamespace(
            site=site, machines=machines, webs=webs, workers=workers, redis=broker, tokens=tokens
        )


@pytest.fixture
def cluster(_cluster, provider, postgres):
    """Every test ends with the same check of the books."""
    provider.answers(verdict(), times=None)
    with redis.Redis.from_url(_cluster.redis.url) as client:
        for key in client.scan_iter("ai:*"):
            client.delete(key)
    yield _cluster
    for process in (*_cluster.webs, *_cluster.workers):
        print(process.troubles)  # noqa: T201 - pytest shows it if the test failed
    drills.assert_books_balance(_cluster.site)


@pytest.fixture
def pair(cluster):
    """One new learner in one session, reaching the first web process and the second."""
    token = cluster.tokens.pop()
    here, there = (Learner(web.url, token) for web in cluster.webs)
    here.start()
    there.session_id = here.session_id
    with there.http:
        yield here, there
    here.http.close()


def test_machines_that_start_together_migrate_once(cluster):
    applied = cluster.site.sql("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied))
    assert cluster.site.sql("SELECT count(*) FROM quotas_plan") == [(3,)]
    assert all(process.is_running for process in (*cluster.webs, *cluster.workers))


def test_200_racing_requests_for_50_units_serve_exactly_50(cluster, pair, provider):
    here = pair[0]
    project_id = here.session()["project_id"]
    sessions = [here.start(project_id)["session"]["id"] for _ in range(200)]
    here.send("The first unit")
    cluster.site.sql("UPDATE quotas_quota SET daily_turns = 51")
    provider.requests.clear()
    together = threading.Barrier(200)

    def race(n):
        with httpx.Client(verify=False, trust_env=False, timeout=200) as client:
            url = f"{cluster.webs[n % 2].url}/api/sessions/{sessions[n]}/message"
            together.wait()
            return client.post(url, json={"content": "Me!"}, headers=here.http.headers)

    with ThreadPoolExecutor(200) as pool:
        answers = list(pool.map(race, range(200)))

    cluster.site.sql("UPDATE quotas_quota SET daily_turns = NULL")
    outcomes = Counter(
        (a.status_code, a.json().get("code"), a.json().get("ai_error")) for a in answers
    )
    assert outcomes == {(200, None, None): 50, (403, "daily_quota_exceeded", None): 150}
    assert sum(not request.schema for request in provider.requests) == 50
    assert here.quota()["daily_used"] == 51


def test_stop_reaches_the_other_process(pair, provider):
    here, there = pair
    provider.replies("One half and", stall_after=1)
    with here.streaming(content="Go on") as response:
        events = drills.first_words(response)
        assert there.post("stop").status_code == 200
        assert dict(events)["done"]["assistant_message"]["content"] == "One"
    assert next(each for each in provider.requests if not each.schema).wait_for_hang_up(60)


def test_a_reload_follows_the_reply_from_the_other_process(pair, provider):
    here, there = pair
    gate = threading.Event()
    provider.replies("One half and one half.", gate=gate)
    here.leave_mid_reply("Go on")
    assert there.post("message", content="Hello?").status_code == 409

    with there.streaming("stream", "GET") as response:
        events = drills.first_words(response)
        gate.set()
        rest = list(events)

    assert "".join(data.get("delta", "") for _name, data in rest) == " half and one half."
    assert rest[-1][1]["assistant_message"]["content"] == "One half and one half."


def test_a_breaker_that_one_process_opened_holds_in_the_other(pair, provider):
    here, there = pair
    provider.fails(status=500)
    until(lambda: here.send("Hello")["ai_error_code"] == "breaker_open")
    asked = len(provider.requests)

    assert there.send("Hello")["ai_error_code"] == "breaker_open"
    assert len(provider.requests) == asked
    assert there.quota()["daily_used"] == 0


def test_either_process_reports_the_requests_of_both(cluster, pair):
    def counted(web):
        text = httpx.get(
            f"{web.url}/metrics",
            headers={"Authorization": "Bearer scraper"},
            timeout=60,
            trust_env=False,
        ).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        wanted = {"method": "GET", "route": "/api/me", "status": "200"}
        return sum(sample.value for sample in samples if sample.labels == wanted)

    for learner in (*pair, *pair, pair[0]):
        learner.http.get("/api/me")
    until(lambda: counted(cluster.webs[0]) == 5)
    assert counted(cluster.webs[1]) == 5


def test_a_task_delivered_twice_runs_once_under_its_request_id(cluster, pair, provider):
    here, gate = pair[0], threading.Event()
    provider.answers(FINDINGS, about="topic", times=None, gate=gate)
    here.http.headers["X-Request-ID"] = "from-the-proxy"
    job_id = drills.start_analysis(here, chunks=5)
    until(lambda: len(drills.times_asked(provider)) == 3)

    again = f"from apps.jobs.celery import publish\nfor n in [*range({job_id + 6})] * 2: publish(n)"
    cluster.site.python(again)
    with redis.Redis.from_url(cluster.redis.url) as client:
        until(lambda: not client.llen("peldano"))
    gate.set()

    assert drills.completed(here, job_id)["attempts"] == 1
    assert drills.times_asked(provider) == [1] * 5
    begun = f"from-the-proxy apps.jobs.runner Job {job_id} "
    assert any(begun in worker.output for worker in cluster.workers)


def test_without_redis_turns_work_and_a_job_waits_for_it(cluster, pair):
    here, there = pair
    cluster.redis.stop()
    try:
        assert here.send("Is anyone there?")["assistant_message"]
        assert there.send("And there?")["assistant_message"]
        assert here.http.get("/readyz").status_code == 200
        job_id = drills.start_import(here)["job_id"]
        assert drills.job(there, job_id)["status"] == "pending"
    finally:
        cluster.redis.start()

    assert drills.completed(there, job_id)["attempts"] == 1


def test_a_redis_restart_mid_analysis_pays_for_no_chunk_twice(cluster, pair, provider):
    here, gate = pair[0], threading.Event()
    provider.answers(FINDINGS, about="topic", times=None, gate=gate)
    job_id = drills.start_analysis(here, chunks=5)
    until(lambda: len(drills.times_asked(provider)) == 3)

    cluster.redis.stop()
    cluster.redis.start()
    gate.set()

    assert drills.completed(here, job_id)["result"]["missing_chunks"] == []
    assert drills.times_asked(provider) == [1] * 5


def test_a_postgresql_restart_loses_no_reply_and_no_chunk(cluster, pair, provider, postgres):
    (here, there), gate = pair, threading.Event()
    provider.replies("One half and one half.", gate=gate)
    provider.answers(FINDINGS, about="topic", times=None, gate=gate)
    job_id = drills.start_analysis(there, chunks=5)
    until(lambda: len(drills.times_asked(provider)) == 3)

    with here.streaming(content="Go on") as response:
        events = drills.first_words(response)
        postgres.stop()
        gate.set()
        until(lambda: all(request.ended.is_set() for request in provider.requests))
        assert there.http.get("/healthz").status_code == 200
        assert there.http.get("/readyz").status_code == 503
        refused = there.http.get("/api/me")
        assert (refused.status_code, refused.json()["code"]) == (503, "database_down")
        postgres.start()
        assert dict(events)["done"]["assistant_message"]["content"] == "One half and one half."

    assert there.http.get("/readyz").status_code == 200
    assert [each["content"] for each in there.transcript()] == ["Go on", "One half and one half."]
    assert drills.completed(there, job_id)["result"]["missing_chunks"] == []
    assert drills.times_asked(provider) == [1] * 5


def test_machines_killed_mid_reply_and_mid_analysis_are_taken_over(cluster, pair, provider):
    here, there = pair
    provider.replies("Halves come first.", stall_after=1).replies("Halves come first.")
    job_id = drills.stall_after_two_chunks(cluster.site, here, provider)
    with here.streaming(content="What is a half?") as response:
        drills.first_words(response)
        for process in (cluster.webs[0], *cluster.workers):
            process.kill()

    # The second machine knows that its own worker died. For the first, it waits out the leases.
    cluster.workers = [cluster.machines[1].worker()]
    first_machine = [path.stem for path in cluster.site.data.glob("run/*.process")]
    for table in ("tutoring_turn", "jobs_job"):
        cluster.site.sql(
            f"UPDATE {table} SET lease_until = {LONG_AGO} WHERE holder IN {(*first_machine, '-')}"
        )

    assert there.events("stream", "GET")[-1][1]["ai_error_code"] == "interrupted"
    assert [message["content"] for message in there.transcript()] == ["What is a half?"]
    assert there.quota()["daily_used"] == 0
    assert there.post("retry").json()["assistant_message"]["content"] == "Halves come first."
    assert drills.completed(there, job_id)["result"]["missing_chunks"] == []
    assert drills.times_asked(provider) == [1, 1, 2, 2, 2]
    cluster.webs[0] = cluster.webs[1]


def test_beat_has_a_worker_delete_what_has_expired(cluster):
    cluster.site.sql(
        "INSERT INTO accounts_firstanswer (owner_id, digest, status, body, holder, created_at) "
        f"SELECT min(id), 'old', 200, '', '', {LONG_AGO} FROM accounts_user"
    )
    beat = cluster.site.start("beat")
    until(lambda: not cluster.site.sql("SELECT 1 FROM accounts_firstanswer"))
    assert beat.stop() == 0
    assert "a worker is running" in cluster.site.run("doctor", "--only", "queue")
