import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.accounts.models import User
from apps.classes.assignments import outline
from apps.classes.assignments.lifecycle import withdraw
from apps.classes.models import Work
from apps.classes.people import members
from apps.console.account.deletion import delete_account
from apps.jobs.models import Job
from apps.materials.models import Document, Material
from apps.projects.editing import update_project
from apps.projects.models import Attempt, Project, Subtopic
from apps.projects.syllabus import add_subtopic, change_subtopic, listed, remove_subtopic
from apps.sessions.homework import exercises
from apps.sessions.lifecycle import start_session
from apps.study.cards.collection import write_card
from apps.study.cards.draft import Draft
from apps.study.cards.media import Library
from tests.classes.conftest import TITLES
from tests.fixtures.people import PASSWORD, api_as, site_as


def titles(project):
    return [row.title for row in listed(project.pk)]


def test_a_pupil_finds_a_project_of_their_own_and_is_told_who_sees_it(pupils, unit, copy_of):
    [row] = api_as(pupils[0]).get("/api/assignments").json()["results"]
    copy, site = copy_of(pupils[0]), site_as(pupils[0])
    assert row["project_id"] == copy.pk != unit.pk
    assert (titles(copy), copy.tutor_note, copy.exercises.count()) == (TITLES, "Use bars.", 2)
    home = site.get("/").text
    assert "2 exercises to do" in home and "Invitations" not in home
    assert "your teachers in 3B can see" in site.get(start_session(copy).get_absolute_url()).text
    own = Project.objects.create(owner=pupils[0], topic="Poems")
    assert "can see" not in site.get(own.get_absolute_url()).text


def test_materials_are_stored_once_and_follow_the_teachers(unit, teachers, assignment, run_jobs):
    file = SimpleUploadedFile("notes.txt", b"A half is one of two equal parts.")
    teachers.post(f"/api/projects/{unit.pk}/materials", {"file": file}, format="multipart")
    run_jobs()
    assert (Material.objects.count(), Document.objects.count()) == (6, 1)
    teachers.delete(f"/api/materials/{unit.materials.get().pk}")
    assert (Material.objects.count(), Document.objects.count()) == (0, 0)


def test_a_late_pupil_gets_the_materials_of_a_deleted_project(
    unit, teachers, school_class, pupils, copy_of, run_jobs
):
    for user, project, name in (unit.owner, unit, "notes"), (pupils[0], copy_of(pupils[0]), "own"):
        file = SimpleUploadedFile(f"{name}.txt", f"A half is one of two parts: {name}".encode())
        api_as(user).post(f"/api/projects/{project.pk}/materials", {"file": file}, "multipart")
        run_jobs()
    assert teachers.delete(f"/api/projects/{unit.pk}").status_code == 204
    late = User.objects.create_user("fay", organization=school_class.organization)
    members.enrol(school_class, [late])
    assert copy_of(pupils[0]).materials.count() == 2
    assert [each.title for each in copy_of(late).materials.all()] == ["notes"]


def test_a_late_pupil_gets_the_cards_of_a_deleted_project_and_nothing_of_a_classmates_own(
    unit, teachers, school_class, pupils, copy_of, run_jobs
):
    def add_card(project, name, subtopic):
        library = Library(project)
        library.add(f"{name}.png", name.encode())
        library.save()
        write_card(project, Draft(f"What is ![]({name}.png)?", name), subtopic)

    add_card(unit, "half", "Halves")
    run_jobs()
    add_card(copy_of(pupils[0]), "diary", "Halves")
    copy_of(pupils[0]).cards.update(status="suspended", due_on="2030-01-01")
    assert teachers.delete(f"/api/projects/{unit.pk}").status_code == 204
    late = User.objects.create_user("fay", organization=school_class.organization)
    members.enrol(school_class, [late])
    run_jobs()
    [card] = copy_of(late).cards.all()
    assert (card.back, card.subtopic.title, card.is_sealed) == ("half", "Halves", True)
    assert (card.status, card.due_on) == ("active", None)
    assert [each.file.read() for each in copy_of(late).card_media.all()] == [b"half"]


def test_only_a_pupils_own_exercises_have_controls(pupils, copy_of, assignment):
    copy, site = copy_of(pupils[0]), site_as(pupils[0])

    def with_controls():
        page = site.get(reverse("sessions:homework", args=[copy.pk])).text
        urls = {row: reverse("sessions:exercise", args=[row.pk]) for row in copy.exercises.all()}
        return {row.text for row, url in urls.items() if f'action="{url}"' in page}

    assert with_controls() == set()
    [practice] = exercises.add_sheet(copy, ["1/5 + 1/5"])
    Work.objects.get(project=copy).practices.create(exercise_ids=[practice.pk])
    exercises.add_sheet(copy, ["Mine"])
    assert with_controls() == {"Mine"}
    withdraw(assignment)
    assert len(with_controls()) == 4


def test_edits_reach_pupils_and_lose_none_of_their_work(pupils, unit, copy_of, answer):
    copy = copy_of(pupils[0])
    tried = [answer(pupils[0], "right", title) for title in ("Halves", "Adding")]
    add_subtopic(copy, "Decimals")
    lesson = start_session(copy, subtopic_id=tried[0].subtopic_id)
    halves, adding, dividing = listed(unit.pk)
    change_subtopic(adding, "Decimals")
    change_subtopic(dividing, position=0)
    remove_subtopic(halves)
    update_project(unit.pk, tutor_note="Use pizzas.")

    assert titles(copy) == ["Dividing", "Decimals", "Decimals (2)"]
    assert [Attempt.objects.get(pk=each.pk).subtopic.title for each in tried] == [
        "Halves",
        "Decimals",
    ]
    lesson.refresh_from_db()
    assert (lesson.subtopic.title, lesson.project.tutor_note) == ("Dividing", "Use pizzas.")
    assert titles(copy_of(pupils[1])) == ["Dividing", "Decimals"]


def test_cards_follow_in_a_job_with_their_answers_sealed(teachers, unit, pupils, copy_of, run_jobs):
    for front in ("Half of 8?", "Half of 18?"):
        teachers.post(f"/api/projects/{unit.pk}/cards", {"front": front, "back": "a secret"})
    assert Job.objects.count() == 1
    run_jobs()
    cards = api_as(pupils[0]).get(f"/api/projects/{copy_of(pupils[0]).pk}/cards").text
    assert "Half of 18?" in cards and "secret" not in cards


def test_a_removed_exercise_stays_with_whoever_did_it(pupils, unit, copy_of):
    first, second = unit.exercises.all()
    copy_of(pupils[0]).exercises.filter(text=first.text).update(done=True)
    exercises.add_sheet(copy_of(pupils[0]), ["My own"])
    exercises.add_beside(exercises.reword(second, "1/4 + 3/4"), "1/8 + 1/8")
    exercises.delete_exercise(first)
    texts = [[row.text for row in copy_of(pupil).exercises.all()] for pupil in pupils[:2]]
    assert texts == [["1/2 + 1/3", "1/4 + 3/4", "1/8 + 1/8", "My own"], ["1/4 + 3/4", "1/8 + 1/8"]]


outlines = st.lists(
    st.tuples(st.integers(1, 6), st.sampled_from("ABCDEF")),
    unique_by=(lambda each: each[0], lambda each: each[1]),
)


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(outlines)
def test_any_sequence_of_syllabuses_arrives_whole(assignment, wanted):
    work = assignment.works.order_by("pk").first()
    before = set(Subtopic.objects.filter(project=work.project_id).values_list("pk", flat=True))
    outline.copy_subtopics([work], wanted, [])
    assert titles(work.project) == [title for _pk, title in wanted]
    assert before <= set(work.project.subtopics.values_list("pk", flat=True))


def test_the_work_outlives_its_source_and_still_reaches_a_newcomer(
    teachers, unit, school_class, pupils, answer, make_user, copy_of, assignment
):
    answer(pupils[0], "right")
    assert teachers.delete(f"/api/projects/{unit.pk}").status_code == 204
    members.enrol(school_class, [late := make_user("zoe")])
    assert titles(copy_of(late)) == TITLES
    board = teachers.get(f"/api/assignments/{assignment.pk}/board").json()
    assert board["pupils"][0]["levels"][1]["level"] == "practised"


@pytest.mark.parametrize("ending", ["withdrawn", "left", "class deleted"])
def test_the_pupil_keeps_ended_work_and_the_teacher_sees_none_of_it(
    ending, teachers, assignment, pupils, copy_of
):
    lesson, pupil = start_session(copy_of(pupils[0])), api_as(pupils[0])
    assert teachers.get(f"/api/sessions/{lesson.pk}/messages").status_code == 200
    assert pupil.delete(f"/api/sessions/{lesson.pk}").status_code == 409
    assert pupil.delete(f"/api/projects/{lesson.project_id}").status_code == 409
    client, url = {
        "withdrawn": (teachers, f"/api/assignments/{assignment.pk}"),
        "left": (pupil, f"/api/classes/{assignment.school_class_id}/membership"),
        "class deleted": (teachers, f"/api/classes/{assignment.school_class_id}"),
    }[ending]
    assert client.delete(url).status_code == 204
    assert teachers.get(f"/api/sessions/{lesson.pk}/messages").status_code == 404
    assert pupil.get("/api/assignments").json()["results"] == []
    assert pupil.delete(f"/api/projects/{lesson.project_id}").status_code == 204


def test_assigning_again_does_not_open_what_was_written_in_private(
    teachers, assignment, unit, pupils, copy_of
):
    quiet, busy = (copy_of(pupil) for pupil in pupils[:2])
    url, body = f"/api/classes/{assignment.school_class_id}/assignments", {"project_id": unit.pk}
    assert teachers.post(url, body).status_code == 409
    teachers.delete(f"/api/assignments/{assignment.pk}")
    add_subtopic(unit, "Decimals")
    start_session(busy).messages.create(role="user", content="Just for me")
    assert teachers.post(url, body).status_code == 201
    assert copy_of(pupils[0]) == quiet and titles(quiet)[-1] == "Decimals"
    assert copy_of(pupils[1]) != busy and Project.objects.filter(pk=busy.pk).exists()


def test_a_pupil_cannot_undo_what_the_teacher_set(pupils, copy_of):
    copy, pupil = copy_of(pupils[0]), api_as(pupils[0])
    assert pupil.delete(f"/api/subtopics/{listed(copy.pk)[0].pk}").status_code == 409
    assert pupil.patch(f"/api/projects/{copy.pk}", {"tutor_note": "Tell me."}).status_code == 409
    assert pupil.delete(f"/api/subtopics/{add_subtopic(copy, 'Mine').pk}").status_code == 204
    assert titles(copy) == TITLES


def test_accounts_can_be_deleted_with_their_assigned_work(teacher, pupils, copy_of, make_user):
    start_session(copy_of(pupils[0]))
    pupils[0].set_password(PASSWORD)
    delete_account(pupils[0], PASSWORD)
    make_user("head", is_owner=True)
    delete_account(teacher, PASSWORD)
    assert Work.objects.count() == Project.objects.count() == 4


def test_the_page_assigns_to_several_classes_or_to_none(teacher, school_class, unit):
    other, site = members.create_class(teacher, "4A"), site_as(teacher)
    assert site.get(f"/assignments/new?class={other.pk}").text.count(" checked") == 1
    form = {"project": unit.pk, "classes": [school_class.pk, other.pk], "due_on": ""}
    assert site.post("/assignments/new", form).status_code == 302
    school_class.assignments.all().delete()
    assert "4A has this project already" in site.post("/assignments/new", form).text
    assert not school_class.assignments.exists()


def test_a_pupil_is_offered_no_control_that_assigned_work_refuses(assignment, pupils, copy_of):
    project, site = copy_of(pupils[0]), site_as(pupils[0])
    add_subtopic(project, "My own")
    session = start_session(project)
    urls = project.get_absolute_url(), reverse("projects:edit", args=[project.pk])

    def offered():
        syllabus, form, chat = (site.get(url).text for url in (*urls, session.get_absolute_url()))
        rows = (
            syllabus.count('name="title"'),
            syllabus.count('name="remove"'),
            "Draft from" in syllabus,
        )
        return *rows, "readonly" not in form, "Delete the project" in form, "Delete the s" in chat

    assert offered() == (1, 1, False, False, False, False)
    withdraw(assignment)
    assert offered() == (4, 4, True, True, True, True)


def test_a_pupils_draft_goes_after_the_teachers_syllabus(pupils, copy_of, provider, run_jobs):
    project = copy_of(pupils[0])
    provider.answers({"subtopics": ["Decimals"]}, about="subtopics")
    body = {"source": "goal", "replace": True}
    api_as(pupils[0]).post(f"/api/projects/{project.pk}/syllabus/draft", body)
    run_jobs()
    assert titles(project) == [*TITLES, "Decimals"]
