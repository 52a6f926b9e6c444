"""What a teacher, a pupil or staff must not reach or change of another's."""

import pytest
from django.core.files.base import ContentFile

from apps.accounts import password_links
from apps.accounts.models import User
from apps.classes.assignments.lifecycle import assign, withdraw
from apps.classes.concerns.contacts import set_contacts
from apps.classes.models import Work
from apps.classes.people import members
from apps.core.errors import Conflict, Forbidden
from apps.materials.intake import add_material
from apps.materials.models import Document
from apps.materials.search import search
from apps.projects.models import Project
from apps.projects.syllabus import add_subtopic, listed, replace_syllabus
from apps.sessions.homework.exercises import add_sheet
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Session
from apps.study.cards.collection import edit_card, write_card
from apps.study.cards.draft import Draft
from apps.study.cards.sources import Source
from apps.study.reviews.answer import answer_card, rate
from apps.study.teach import teach
from tests.classes.conftest import TITLES
from tests.fixtures.learning import mistake, request_only, verdict
from tests.fixtures.people import api_as
from tests.support.pdfs import SCAN, pdf_of

BOOK = pdf_of("Right words.", "Other words.")


@pytest.mark.parametrize("goes_on", ["in the old lesson", "in a new one"])
def test_work_from_before_leaving_is_no_consent(
    goes_on, teacher, teachers, school_class, pupils, copy_of
):
    ana, lesson = pupils[0], start_session(copy_of(pupils[0]))
    lesson.messages.create(role="user", content="A half")
    members.end(ana.memberships.get())
    members.add_member(teacher, school_class, "ana", "pupil")
    url = f"/api/classes/{school_class.pk}/members/{ana.pk}/password-link"
    assert teachers.post(url).json()["code"] == "not_accepted"
    if goes_on == "in a new one":
        start_session(copy_of(ana))
    else:
        lesson.messages.create(role="user", content="I am back")
    assert "link" in teachers.post(url).json()


@pytest.fixture(params=["teacher", "contact"])
def appoint(request, teacher, school_class):
    if request.param == "teacher":
        return lambda user: members.add_member(teacher, school_class, user.username, "teacher")
    return lambda user: set_contacts(teacher.organization, [user.username])


@pytest.fixture
def luz(teacher):
    return User.objects.create_user("luz", organization=teacher.organization)


def works(link):
    return password_links.find_link(link.rstrip("/").rpartition("/")[2]) is not None


def test_staff_get_no_link_to_a_teacher_or_contact(appoint, luz, make_user):
    staff = make_user("sam", is_staff=True)
    earlier = password_links.link_from_staff(luz, staff)
    assert works(earlier)
    appoint(luz)
    assert not works(earlier)
    with pytest.raises(Forbidden):
        password_links.link_from_staff(luz, staff)


def test_the_operators_first_link_outlasts_an_appointment(appoint, luz):
    first = password_links.password_link(luz)
    appoint(luz)
    assert works(first)


def test_the_board_names_only_the_teachers_subtopics(teachers, assignment, pupils, copy_of, answer):
    add_subtopic(copy_of(pupils[0]), "My diagnosis")
    for title in ("My diagnosis", "Adding"):
        answer(pupils[0], "wrong", title)
    board = teachers.get(f"/api/assignments/{assignment.pk}/board")
    assert len(board.json()["pupils"][0]["reasons"]) == 1 and "diagnosis" not in board.text


@pytest.mark.parametrize("lesson", ["ordinary", "from a past chat", "after a concern"])
def test_what_comes_of_a_hidden_lesson_is_hidden(
    lesson, make_learner, provider, pupils, copy_of, teachers, assignment
):
    copy, ana = copy_of(pupils[0]), make_learner(pupils[0])
    ana.start(copy.pk)
    if lesson == "from a past chat":
        Session.objects.update(conversation_id=1)
    provider.answers(request_only(concern="abuse") if lesson == "after a concern" else verdict())
    ana.send("Hello")
    provider.answers(verdict(False, mistakes=[mistake()]))
    ana.send("Two fifths")
    is_open = lesson == "ordinary"
    assert Source("session", Session.objects.get()).is_personal_in(copy) != is_open
    if lesson == "from a past chat":
        assert ana.http.delete(ana.url()).status_code == 204

    taught = teach(rate(answer_card(copy.cards.get(), ""), 1))
    work = f"/api/assignments/{assignment.pk}/pupils/{pupils[0].pk}"
    assert ('"review"' in teachers.get(f"{work}/answers").text) == is_open
    assert (taught.pk in teachers.get(work).json()["session_ids"]) == is_open
    assert (teachers.get(f"/api/sessions/{taught.pk}/messages").status_code == 200) == is_open


@pytest.fixture
def card(unit, assignment, run_jobs):
    [written] = write_card(unit, Draft("Half of 8?", "4"))
    run_jobs()
    return written


def test_rewording_a_card_keeps_an_unrated_answer(card, pupils, copy_of, run_jobs):
    copy = copy_of(pupils[0])
    review = answer_card(copy.cards.get(), "4")
    edit_card(card, Draft("Half of 8?", "Four"), "")
    run_jobs()
    assert (copy.cards.get().back, copy.cards.get().reviews.get()) == ("Four", review)
    assert copy.subtopics.filter(attempts__outcome="right").count() == 1
    assert rate(review).rating


@pytest.mark.parametrize("ending", ["withdrawn", "left", "class deleted"])
def test_cards_are_the_pupils_once_the_work_has_ended(
    ending, card, teacher, assignment, pupils, copy_of
):
    ana, url = api_as(pupils[0]), f"/api/cards/{copy_of(pupils[0]).cards.get().pk}"
    assert ana.delete(url).status_code == 403
    if ending == "withdrawn":
        withdraw(assignment)
    elif ending == "left":
        members.end(pupils[0].memberships.get())
    else:
        members.delete_class(teacher, assignment.school_class)
    assert ana.get(url).json()["back"] == "4"
    assert ana.delete(url).status_code == 204


def test_cards_are_the_teachers_again_unless_edited(card, unit, assignment, pupils, copy_of):
    quiet, busy = (copy_of(pupil) for pupil in pupils[:2])
    withdraw(assignment)
    edit_card(busy.cards.get(), Draft("My secret?", "Yes"), "")
    assign(assignment.school_class, unit)
    assert copy_of(pupils[0]) == quiet and quiet.cards.get().is_sealed
    assert copy_of(pupils[1]) != busy and not busy.cards.get().is_shared


def test_a_pupil_alters_only_their_own_exercises_and_subtopics(pupils, copy_of):
    copy, ana = copy_of(pupils[0]), api_as(pupils[0])
    assigned, [practice], [own] = copy.exercises.first(), *(add_sheet(copy, [t]) for t in "ab")
    Work.objects.get(project=copy).practices.create(exercise_ids=[practice.pk])
    for exercise, statuses in ((assigned, (409, 409)), (practice, (409, 409)), (own, (200, 204))):
        url = f"/api/exercises/{exercise.pk}"
        assert (
            ana.patch(url, {"text": "1+1"}).status_code,
            ana.delete(url).status_code,
        ) == statuses
    assert [row.text for row in copy.exercises.all()] == ["1/2 + 1/3", "1/4 + 1/4", "a"]

    for subtopic, status in ((listed(copy.pk)[0], 409), (add_subtopic(copy, "Mine"), 200)):
        assert ana.patch(f"/api/subtopics/{subtopic.pk}", {"title": "Easy"}).status_code == status
    with pytest.raises(Conflict):
        replace_syllabus(copy, [title.upper() for title in TITLES])
    assert [row.title for row in listed(copy.pk)] == [*TITLES, "Easy"]


@pytest.fixture
def add_file(run_jobs, stored_files):
    def add(name, content, to):
        material = add_material(to, ContentFile(content, name))
        run_jobs()
        material.refresh_from_db()
        return material

    return add


def test_a_material_deleted_while_withdrawn_goes_on_assigning_again(
    unit, assignment, pupils, copy_of, add_file
):
    key = add_file("Key.txt", b"The answers.", to=unit)
    add_file("Mine.txt", b"My notes.", to=copy_of(pupils[0]))
    withdraw(assignment)
    key.delete()
    assign(assignment.school_class, unit)
    assert [each.title for each in copy_of(pupils[0]).materials.all()] == ["Mine"]


@pytest.fixture
def with_own_key(provider, monkeypatch):
    monkeypatch.delenv("PELDANO_OPENAI_API_KEY")  # the operator's would come first

    def connect(user):
        api = api_as(user)
        assert api.patch("/api/providers/openai", {"api_key": "sk-own-key"}).status_code == 200
        return api

    return connect


def test_a_reading_on_an_own_key_changes_nobody_elses_text(
    unit,
    pupils,
    copy_of,
    add_file,
    with_own_key,
    provider,
    run_jobs,
    stored_files,
    school_class,
    luz,
):
    book, copy = add_file("Book.pdf", BOOK, to=unit), copy_of(pupils[0])
    cited, ana = book.passages.first(), with_own_key(pupils[0])
    provider.replies("Wrong words.")
    ana.post(f"/api/materials/{copy.materials.get().pk}/read", {"pages": [1]})
    run_jobs()
    assert copy.materials.get().text() == "Wrong words.\n\nOther words."
    assert [len(search(copy, word)) for word in ("wrong", "right")] == [1, 0]
    assert copy.materials.get().document.cited(1, cited.pk).text == "Right words."
    for project in (unit, copy_of(pupils[1])):
        assert project.materials.get().text() == "Right words.\n\nOther words."
    unit.delete()  # so a newcomer's materials come from the classmates'
    members.enrol(school_class, [luz])
    assert copy_of(luz).materials.get().text() == "Right words.\n\nOther words."
    copy.materials.get().delete()
    assert (Document.objects.count(), len(stored_files())) == (1, 1)


def test_a_teachers_own_key_reads_for_the_class_and_no_later_uploader(
    teacher, unit, pupils, copy_of, add_file, with_own_key, provider, luz
):
    with_own_key(teacher)
    provider.replies("First reading.")
    scan = pdf_of(SCAN)
    add_file("Scan.pdf", scan, to=unit)
    assert copy_of(pupils[0]).materials.get().text() == "First reading."
    later = add_file("Scan.pdf", scan, to=Project.objects.create(owner=luz, topic="Mine"))
    assert (later.text(), Document.objects.count()) == ("", 2)


def test_an_upload_looks_unread_whoever_has_the_file(unit, add_file, luz, run_jobs):
    add_file("Book.pdf", BOOK, to=unit)
    project, api = Project.objects.create(owner=luz, topic="Mine"), api_as(luz)
    added = [add_material(project, ContentFile(pdf, "a.pdf")) for pdf in (BOOK, pdf_of("New."))]

    def states():
        rows = [api.get(f"/api/materials/{each.pk}").json() for each in added]
        return [(row["page_count"], row["passage_count"], row["is_outdated"]) for row in rows]

    assert states() == [(0, 0, True), (0, 0, True)]
    run_jobs()
    assert states() == [(2, 2, False), (1, 1, False)]
