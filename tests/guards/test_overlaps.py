"""A second tab, a second click, or a job that is still at work must lose and cost nothing."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models.signals import post_delete

from apps.invitations.events import editing
from apps.invitations.studio import versions
from apps.jobs.models import Job
from apps.projects.models import Project, Subtopic
from apps.projects.syllabus import replace_syllabus
from apps.quotas.models import Reservation


def sent_by(page):
    """What a browser would send back of this page's forms."""
    forms = [page.context["form"]]
    for rows in page.context.get("lists", {}).values():
        forms += [rows.management_form, *rows]
    values = {field.html_name: field.value() for form in forms for field in form}
    values["seen"] = re.search(r'name="seen" value="(\w+)"', page.text)[1]
    return {name: value for name, value in values.items() if value is not None}


@pytest.mark.parametrize("name", ["details", "words", "household", "project"])
def test_a_form_that_would_undo_a_later_change_is_refused_once(name, site, household, project):
    event, home = household.event, household.event.get_absolute_url()
    url, change = {
        "details": (
            f"{home}/details",
            lambda: editing.update_event(event, {"hotels": [{"name": "Sol"}]}),
        ),
        "words": (f"{home}/words", lambda: versions.set_locks(event, ["hero"])),
        "household": (f"{home}/guests/{household.pk}", lambda: event.households.update(passes=9)),
        "project": (f"/projects/{project.pk}/edit", lambda: Project.objects.update(goal="Pass")),
    }[name]
    assert site.post(url, sent_by(site.get(url))).status_code == 302

    older = sent_by(site.get(url))
    change()
    newer = sent_by(site.get(url))
    refused = site.post(url, older)
    assert "changed elsewhere" in refused.text
    assert sent_by(site.get(url)) == newer
    assert site.post(url, sent_by(refused)).status_code == 302


def test_accept_all_leaves_suggestions_that_came_after_the_page(site, project, make_card):
    url = f"/projects/{project.pk}/cards"
    seen = make_card("Half of 8?", "4")
    project.cards.update(status="candidate")
    newest = re.search(r'name="newest" value="(\d+)"', site.get(url).text)[1]
    later = make_card("Half of 6?", "3")
    project.cards.update(status="candidate")

    site.post(f"{url}/accept", {"newest": newest})
    statuses = dict(project.cards.values_list("pk", "status"))
    assert statuses == {seen.pk: "active", later.pk: "candidate"}


@pytest.mark.parametrize("path", ["guide", "questions/generate", "syllabus/draft"])
def test_asking_again_while_the_job_runs_gives_the_same_job(path, api, project, provider):
    def ask():
        return api.post(f"/api/projects/{project.pk}/{path}", {"replace": True}).json()["job_id"]

    first = ask()
    assert ask() == first and Reservation.objects.count() == 1
    api.post(f"/api/jobs/{first}/cancel")
    assert ask() != first


def test_a_deleted_projects_guide_is_not_paid_for_any_further(api, project, provider, run_jobs):
    def delete():
        api.delete(f"/api/projects/{project.pk}")
        connection.close()

    def delete_and_answer(_request):
        with ThreadPoolExecutor(1) as pool:  # the fake vendor's thread runs an event loop
            pool.submit(delete).result()
        return {"sections": [{"title": "Halves", "body": "One of two."}] * 4}

    replace_syllabus(project, [f"Subtopic {number}" for number in range(12)])
    provider.answers(delete_and_answer, about="sections", times=None)
    api.post(f"/api/projects/{project.pk}/guide")
    run_jobs()
    assert (len(provider.requests), Job.objects.get().error_code) == (1, "not_found")


def test_a_row_that_is_added_during_a_deletion_does_not_fail_it(api, project):
    def add_once(**_):
        post_delete.disconnect(add_once, Project)
        Subtopic.objects.create(project_id=project.pk, title="Late", position=9)

    post_delete.connect(add_once, Project)
    assert api.delete(f"/api/projects/{project.pk}").status_code == 204
    assert not Project.objects.exists() and not Subtopic.objects.exists()
