"""What the fault drills set going, and what must hold after each of them."""

import json
import re
from collections import Counter

from tests.fixtures.learning import events_of, eventually
from tests.support.installation import TIMEOUT

FINDINGS = {"topic": "Fractions", "summary": "They added fractions."}
LONG_AGO = "'2001-01-01 00:00:00'"
UNSETTLED = """
    SELECT 'call', id FROM generations_generation WHERE status = 'pending'
    UNION SELECT 'unit', id FROM quotas_reservation WHERE state = 'open'
    UNION SELECT 'turn', id FROM tutoring_turn WHERE status = 'running'
    UNION SELECT 'job', id FROM jobs_job WHERE status IN ('pending', 'running')
"""


def until(condition):
    return eventually(condition, TIMEOUT)


def first_words(response):
    """Read a stream up to its first chunk, and return the rest of its events."""
    events = events_of(response)
    next(name for name, _data in events if name == "chunk")
    return events


def job(learner, job_id):
    return learner.http.get(f"/api/jobs/{job_id}").json()


def completed(learner, job_id):
    until(lambda: job(learner, job_id).get("status") not in (None, "pending", "running"))
    ended = job(learner, job_id)
    assert ended["status"] == "completed", ended
    return ended


def start_import(learner, chunks=1):
    """Upload a chat that is analysed in this many chunks."""
    messages = [
        {"role": ("user", "assistant")[n % 2], "content": f"passage-{n} " + "fractions " * 1300}
        for n in range(chunks)
    ]
    file = ("chat.json", json.dumps([*messages, {"role": "assistant", "content": "Right."}]))
    accepted = learner.http.post("/api/imports", files={"file": file})
    assert accepted.status_code == 202, accepted.text
    return accepted.json()


def start_analysis(learner, chunks):
    accepted = start_import(learner, chunks)
    completed(learner, accepted["job_id"])
    chat = learner.http.get("/api/conversations").json()["results"][0]
    return learner.http.post(f"/api/conversations/{chat['id']}/analysis").json()["job_id"]


def times_asked(provider):
    """How often each chunk was sent to the model, fewest first."""
    asked = (re.findall(r"passage-\d+", request.text) for request in provider.requests)
    return sorted(Counter(found[-1] for found in asked if found).values())


def stall_after_two_chunks(site, learner, provider):
    """An analysis of five chunks: two are finished, and three are at the model for ever."""
    provider.answers(FINDINGS, about="topic", times=2)
    provider.answers(FINDINGS, about="topic", times=3, stall_after=1)
    provider.answers(FINDINGS, about="topic", times=None)
    job_id = start_analysis(learner, chunks=5)
    until(lambda: len(times_asked(provider)) == 5)
    parts = f"SELECT count(*) FROM jobs_job WHERE parent_id = {job_id} AND status = 'completed'"
    assert site.sql(parts) == [(2,)]
    return job_id


def assert_books_balance(site):
    """Nothing is left pending, and the counters say what the ledger says."""
    until(lambda: not site.sql(UNSETTLED))
    rows = site.sql("SELECT key, organization_id, meter, used, held FROM quotas_counter")
    assert not any(held for *_, held in rows)
    counted = Counter()
    for key, organization, meter, used, _held in rows:
        if re.search(r":\d{4}-\d\d:$", key):
            counted[organization, meter] += used

    in_ledger = Counter()
    for organization, cost in site.sql(
        "SELECT organization_id, cost_usd FROM generations_generation WHERE metered"
    ):
        in_ledger[organization, "money"] += round((cost or 0) * 10**9)
    for organization, meter in site.sql(
        """SELECT organization_id, meter FROM quotas_reservation WHERE state = 'kept' AND id IN
        (SELECT reservation_id FROM generations_generation WHERE metered AND status <> 'failed')"""
    ):
        in_ledger[organization, meter] += 1
    assert counted == in_ledger
    calls = site.sql("SELECT count(*) FROM generations_generation")
    assert site.sql("SELECT coalesce(sum(calls), 0) FROM generations_dailytotal") == calls
