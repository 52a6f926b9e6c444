import pytest
from django.contrib.sessions.models import Session as Login
from playwright.sync_api import expect

from apps.study.models import PracticeAnswer
from tests.fixtures.browser import assert_accessible
from tests.fixtures.people import PASSWORD
from tests.support.drills import until


def answers():
    return dict(PracticeAnswer.objects.values_list("question", "answer"))


def saved(page):
    return page.expect_response(lambda response: response.status == 204)


@pytest.fixture
def exam(page, api, project):
    for number in (4, 5):
        question = {"text": f"Half of {2 * number}?", "answer": str(number)}
        api.post(f"/api/projects/{project.pk}/questions", question)
    page.goto(f"/projects/{project.pk}/practice")
    page.get_by_role("button", name="Start a test").click()
    page.wait_for_url("**/tests/*")
    return page


def test_a_practice_test_survives_a_reload_and_is_graded(exam, project, worker):
    with saved(exam):
        exam.get_by_label("Half of 8?").fill("4")
    exam.reload()
    assert_accessible(exam)
    exam.get_by_role("button", name="Hand it in").click()
    exam.get_by_role("heading", name="1 of 2 points").wait_for()
    for path in (exam.url, "/progress", f"/projects/{project.pk}/mastery"):
        exam.goto(path)
        assert_accessible(exam)


def test_an_older_tab_blanks_nothing_and_leaving_at_once_loses_nothing(exam):
    older = exam.context.new_page()
    older.goto(exam.url)
    with saved(exam):
        exam.get_by_label("Half of 8?").fill("4")
    older.get_by_label("Half of 10?").fill("5")
    older.goto("/progress")
    until(lambda: answers()["Half of 10?"])
    exam.get_by_role("button", name="Hand it in").click()
    exam.get_by_text("Grading a practice test").wait_for()
    assert answers() == {"Half of 8?": "4", "Half of 10?": "5"}


def test_an_answer_typed_offline_is_saved_when_the_connection_is_back(exam):
    exam.context.set_offline(True)
    exam.get_by_label("Half of 8?").fill("4")
    expect(exam.locator("#unsaved")).to_contain_text("not saved yet")
    exam.context.set_offline(False)
    expect(exam.locator("#unsaved")).to_be_empty()
    assert answers()["Half of 8?"] == "4"


def test_an_answer_typed_after_the_login_expired_outlasts_signing_in(exam, user):
    Login.objects.all().delete()
    exam.get_by_label("Half of 8?").fill("4")
    expect(exam.locator("#unsaved")).to_contain_text("You are signed out")
    exam.reload()
    exam.locator("[name=username]").fill(user.username)
    exam.locator("[name=password]").fill(PASSWORD)
    with saved(exam):
        exam.get_by_role("button", name="Sign in").click()
    expect(exam.get_by_label("Half of 8?")).to_have_value("4")
    assert answers()["Half of 8?"] == "4"
