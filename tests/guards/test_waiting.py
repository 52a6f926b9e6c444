"""A page that is drawn while its job runs either keeps asking, or shows how the job ended."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection

from apps.jobs.models import Job
from tests.fixtures.people import site_as
from tests.guards.world import Builder, example_of
from tests.support.exports import as_json, chatgpt_chat
from tests.support.pdfs import pdf_of


def new_project(make):
    return f"/projects/{make('/api/projects', topic='Fractions')['id']}"


def material(make):
    project = new_project(make)
    make(f"/api{project}/materials", file=("notes.pdf", pdf_of("A half is one of two. " * 9)))
    return f"{project}/materials"


def cards(make):
    project = material(make).removesuffix("/materials")
    source = make(f"/api{project}/materials", "GET")["results"][0]["id"]
    make(f"/api{project}/cards/generate", material_id=source)
    return f"{project}/cards"


def questions(make):
    project = new_project(make)
    make(f"/api{project}/questions/generate")
    return f"{project}/practice"


def guide(make):
    project = new_project(make)
    make(f"/api{project}/guide")
    return f"{project}/practice/guide"


def practice_test(make):
    project = new_project(make)
    make(f"/api{project}/questions", text="Half of 8?", answer="4")
    test = make(f"/api{project}/tests")["id"]
    make(f"/api/tests/{test}/submit")
    return f"/tests/{test}"


def chats(make):
    title = f"Chat {Job.objects.count()}"
    make("/api/imports", file=("chats.json", as_json(chatgpt_chat(title, [title, "Yes."]))))
    return Job.objects.latest("pk").url


def analysis(make):
    chats(make)
    chat = max(row["id"] for row in make("/api/conversations", "GET")["results"])
    make(f"/api/conversations/{chat}/analysis")
    return f"/chats/{chat}"


def invitation(make):
    event = make("/api/events", name="Party", type="other", starts_at="2150-05-01T18:00:00Z")["id"]
    make("/api/ai-generation/generate", event_id=event, prompt="Warm")
    return f"/events/{event}"


def export(make):
    make("/api/me/export")
    return Job.objects.latest("pk").url


PAGES = [material, cards, questions, guide, practice_test, chats, analysis, invitation, export]


@pytest.fixture
def start(visit, user, provider, run_jobs):
    """`start(page)` gives the address of such a page, whose job has not begun."""
    provider.replies("Fine words.", times=None)
    provider.answers(lambda asked: example_of(asked.schema, "Fine words"), about=None, times=None)
    builder = Builder(visit(user), "", run_jobs=lambda: None)

    def make(*request, **fields):
        run_jobs()
        return builder.make(*request, **fields)

    return lambda page: page(make)


@pytest.fixture
def elsewhere():
    """Runs a function to its end on another connection to the database."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda work, *arguments: thread.submit(work, *arguments).result()
        thread.submit(lambda: connection.close()).result()


def lines_of(site, url):
    response = site.get(url)
    assert response.status_code == 200
    return re.sub(r"\b[A-Za-z0-9]{64}\b", "CSRF", response.text).splitlines()


def keeps_asking(lines):
    return any(re.search(r'hx-get="/jobs/\d+/progress"', line) for line in lines)


@pytest.mark.parametrize("page", PAGES)
def test_a_job_may_end_between_any_two_queries_of_its_page(page, start, user, run_jobs, elsewhere):
    site = site_as(user)
    for moment in count():
        url, queries = start(page), count()

        def interrupt(execute, *query, moment=moment, queries=queries):
            if next(queries) == moment:
                elsewhere(run_jobs)
            return execute(*query)

        with connection.execute_wrapper(interrupt):
            drawn = lines_of(site, url)
        if keeps_asking(drawn):  # it had read the job by then, so no later moment can differ
            break
        assert Job.objects.filter(parent=None).latest("pk").status == "completed"
        assert drawn == lines_of(site, url), moment
    assert moment > 2


@pytest.mark.parametrize("page", PAGES)
def test_a_page_may_be_drawn_between_any_two_queries_of_its_job(
    page, start, user, run_jobs, elsewhere
):
    site, url, drawn = site_as(user), start(page), []

    def interrupt(execute, *query):
        if not connection.in_atomic_block:
            drawn.append(elsewhere(lines_of, site, url))
        return execute(*query)

    with connection.execute_wrapper(interrupt):
        run_jobs()
    final = lines_of(site, url)
    assert keeps_asking(drawn[0]) and not keeps_asking(final)
    for lines in drawn:
        assert keeps_asking(lines) or lines == final
