import csv
import io
import json
import re
from datetime import timedelta

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.accounts.models import User
from apps.classes.assignments.lifecycle import set_due_date
from apps.classes.people import members
from apps.core.errors import Conflict
from apps.projects.models import Attempt, Note
from apps.projects.syllabus import add_subtopics
from apps.sessions.lifecycle import start_session
from apps.study.models import Card
from apps.study.questions import practice
from tests.fixtures.browser import assert_accessible
from tests.fixtures.learning import mistake, verdict
from tests.fixtures.people import site_as


@pytest.fixture
def url(assignment):
    return f"/api/assignments/{assignment.pk}"


@pytest.fixture
def reasons(teachers, url):
    def read():
        rows = teachers.get(f"{url}/board").json()["pupils"]
        return {
            r["username"]: [each["kind"] for each in r["reasons"]] for r in rows if r["needs_help"]
        }

    return read


def test_who_needs_help(pupils, answer, assignment, reasons):
    ana, ben, cem, dora, _eli = pupils
    for _ in range(3):
        answer(ana, "wrong", task="one")
    answer(ben, "wrong")
    answer(cem, "right")
    for outcome in ("wrong", "wrong", "wrong", "right", "right", "right"):
        answer(dora, outcome, task="one")
    assert reasons() == {"ana": ["misses"], "ben": ["needs_work"]}
    set_due_date(assignment, timezone.localdate() + timedelta(2))
    assert reasons()["eli"] == ["not_started"]


@pytest.mark.parametrize(
    ("since", "kinds"),
    [
        ({"outcome": "right", "aided": True}, ["needs_work"]),
        ({"outcome": "right", "title": "Halves", "task": "one"}, ["needs_work"]),
        ({"outcome": "unchecked", "title": "Halves", "origin": "lesson"}, ["needs_work"]),
        ({"outcome": "right", "title": "Halves", "origin": "review"}, ["misses"]),
        ({"outcome": "wrong", "origin": "lesson"}, ["misses"]),
    ],
)
def test_three_misses_are_over_once_the_pupil_gets_it_or_moves_on(
    pupils, answer, reasons, since, kinds
):
    for _ in range(3):
        answer(pupils[0], "wrong", task="one", origin="lesson")
    answer(pupils[1], "right", origin="lesson")
    answer(pupils[0], **since)
    assert reasons() == {"ana": kinds}


def test_misses_that_are_over_do_not_count_again(pupils, answer, reasons):
    for outcome in ("wrong", "wrong", "wrong", "right", "right", "right", "wrong"):
        answer(pupils[0], outcome, task="one card")
    assert reasons() == {}


def test_the_number_of_queries_does_not_grow(teacher, assignment, unit, pupils, answer):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert site.get(assignment.get_absolute_url()).status_code == 200
        return len(made)

    site = site_as(teacher)
    few = queries()
    more = [User.objects.create(username=f"p{n}") for n in range(20)]
    members.enrol(assignment.school_class, more)
    add_subtopics(unit, map(str, range(20)))
    for pupil in more[:3] * 3:
        answer(pupil, "wrong", task="one")
    assert queries() == few


def test_marks_are_safe_in_a_spreadsheet(teachers, url, pupils, answer):
    User.objects.filter(pk=pupils[0].pk).update(display_name="=HYPERLINK(1)")
    for outcome in ("right", "right", "wrong"):
        answer(pupils[0], outcome)
    text = teachers.get(f"{url}/marks.csv").getvalue().decode("utf-8-sig")
    header, ana, *others = csv.reader(io.StringIO(text))
    assert header[-3:] == ["Halves", "Adding", "Dividing"] and len(others) == 4
    assert ana[:7] == ["'=HYPERLINK(1)", "ana", "1", "3", "0", "3", "2"]
    assert ana[7:] == ["Not started", "Shown", "Not started"]


def test_the_board_gives_the_marks_as_a_workbook(teacher, assignment, url, pupils, answer):
    """Whether Excel splits a CSV file at commas depends on the computer's region."""
    User.objects.filter(pk=pupils[0].pk).update(display_name="=1+1\x07", username="007")
    answer(pupils[0], "right")
    site = site_as(teacher)
    assert f"{url}/marks.xlsx" in site.get(assignment.get_absolute_url()).text
    sheet = openpyxl.load_workbook(io.BytesIO(site.get(f"{url}/marks.xlsx").getvalue())).active
    assert [cell.value for cell in sheet[2]][:7] == ["=1+1", "007", 0, 3, 0, 1, 1]
    assert (sheet["A2"].data_type, sheet["H1"].value, sheet.max_row) == ("s", "Halves", 6)


def test_overruling_corrects_the_record_and_the_lesson(
    teachers, url, pupils, copy_of, make_learner, provider, reasons
):
    ana = make_learner(pupils[0])
    ana.start(copy_of(pupils[0]).pk, cycle_step=3)
    provider.answers(verdict(False, mistakes=[mistake()]))
    ana.send("Five sixths")
    assert Card.objects.exists() and reasons() == {"ana": ["needs_work"]}
    [given] = teachers.get(f"{url}/pupils/{pupils[0].pk}/answers").json()["results"]
    teachers.post(f"/api/attempts/{given['id']}/overrule", {"outcome": "right"})
    teachers.patch(f"{url}/pupils/{pupils[0].pk}", {"note": "You were right!"})
    assert not (reasons() or Card.objects.exists() or Note.objects.exists())
    page = site_as(pupils[0]).get(f"/sessions/{ana.session_id}").text
    assert "Your teacher marked this answer." in page and "You were right!" in page


def test_overruling_corrects_the_score_of_a_test(teachers, pupils, copy_of, run_jobs):
    project = copy_of(pupils[0])
    project.questions.create(owner=pupils[0], text="1/2 + 1/4?", answer="3/4")
    test = practice.start_test(project)
    practice.hand_in(test, {})
    run_jobs()
    test.refresh_from_db()
    assert practice.score_of(test).points == 0
    teachers.post(f"/api/attempts/{Attempt.objects.get().pk}/overrule", {"outcome": "partly"})
    assert practice.score_of(test).points == 0.5
    page = site_as(pupils[0]).get(test.get_absolute_url()).text
    assert "decided by your teacher" in page
    with pytest.raises(Conflict):
        practice.mark_own(test.answers.get(), "correct")


def test_a_transcript_has_no_link_to_the_pupils_materials(teacher, assignment, pupils, copy_of):
    lesson = start_session(copy_of(pupils[0]))
    cited = "Add the tops. [notes, p. 1](/materials/8/pages/1?passage=1#cited)"
    lesson.messages.create(role="assistant", content=cited)
    address = f"/assignments/{assignment.pk}/pupils/{pupils[0].pk}/sessions/{lesson.pk}"
    page = site_as(teacher).get(address).text
    assert "Add the tops." in page and "/materials/8" not in page


def test_a_repeated_question_is_shown_once(teacher, assignment, pupils, answer):
    for words in ("2/5", "2/6"):
        answer(pupils[0], "wrong", words=words)
    Attempt.objects.update(question="What is a half and a third?")
    page = site_as(teacher).get(f"/assignments/{assignment.pk}/pupils/{pupils[0].pk}").text
    assert page.count("a half and a third") == page.count("The same question as above.") == 1


def test_a_lesson_from_a_past_chat_stays_personal(teachers, pupils, copy_of):
    lesson = start_session(copy_of(pupils[0]))
    lesson.conversation_id = 1
    lesson.save()
    assert teachers.get(f"/api/sessions/{lesson.pk}/messages").status_code == 404


def grouping(*cited):
    answers = [{"number": number, "quote": quote} for number, quote in cited]
    group = {"title": "Adds the denominators", "explanation": "", "exercises": ["1/3 + 1/3"]}
    return {"misconceptions": [{**group, "answers": answers}]}


def test_a_misconception_names_only_pupils_who_wrote_its_words(
    teachers, teacher, url, pupils, answer, provider, run_jobs, copy_of
):
    words = ["2/5, tops and bottoms", "I add 2 and 3", "it is 2/5", "no idea"]
    given = [answer(pupil, "wrong", words=text) for pupil, text in zip(pupils, words, strict=False)]
    cited = [(1, "tops and bottoms"), (2, "I add 2 and 3"), (3, "2/5"), (4, "2/5"), (9, "2/5")]
    provider.answers(grouping(*cited), about="misconceptions")
    assert teachers.post(f"{url}/misconceptions").status_code == 202
    run_jobs()
    sent = json.dumps(provider.requests[-1].messages)
    assert "tops and bottoms" in sent and not re.search(r"\b(ana|ben|cem)\b", sent)
    [found] = teachers.get(f"{url}/misconceptions").json()["results"]
    assert [pupil["username"] for pupil in found["pupils"]] == ["ana", "ben", "cem"]
    assert "tops and bottoms" in site_as(teacher).get(url.removeprefix("/api")).text

    teachers.post(f"/api/attempts/{given[2].pk}/overrule", {"outcome": "right"})
    practice = f"/api/misconceptions/{found['id']}/practice"
    assert [teachers.post(practice).json()["usernames"] for _ in "12"] == [["ana", "ben"], []]
    assert [copy_of(pupil).exercises.count() for pupil in pupils] == [3, 3, 2, 2, 2]


def test_invented_quotes_fail_the_job(teachers, url, pupils, answer, provider, run_jobs):
    assert teachers.post(f"{url}/misconceptions").json()["code"] == "no_mistakes"
    answer(pupils[0], "wrong")
    provider.answers(grouping((1, "I add them")), about="misconceptions", times=None)
    job = teachers.post(f"{url}/misconceptions").json()["job_id"]
    run_jobs()
    assert teachers.get(f"/api/jobs/{job}").json()["status"] == "failed"
    assert teachers.get(f"{url}/misconceptions").json()["results"] == []


def test_the_board_is_live_and_keeps_the_keyboards_place(
    open_browser, teacher, assignment, pupils, answer
):
    page = open_browser(teacher, width=390)
    page.goto(assignment.get_absolute_url())
    page.get_by_role("link", name="ana").press("ArrowRight")
    page.keyboard.press("ArrowRight")
    answer(pupils[0], "wrong", words="two fifths")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.locator(".matrix .needs-work:focus").wait_for()
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.get_by_text("two fifths").wait_for()
