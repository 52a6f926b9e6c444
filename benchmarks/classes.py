"""What assigning, editing and the board cost as a class grows: `python -m benchmarks.classes`.

On SQLite, through Django's test client. The unit is a 300-page PDF with 40 subtopics and 20
exercises. For the board, each pupil has had a lesson of six answers on three subtopics in four.
"""

import random
import time

from benchmarks.cards import cpu_ms
from benchmarks.temporary_site import temporary_site


def school(pupils, subtopics):
    from django.core.files.base import ContentFile
    from django.test import Client

    from apps.accounts.models import Organization, User
    from apps.classes.people import members
    from apps.jobs.runner import run_job
    from apps.materials.intake import add_material
    from apps.projects.models import Project
    from apps.projects.syllabus import replace_syllabus
    from apps.sessions.homework.exercises import add_sheet
    from tests.support.pdfs import pdf_of

    organization = Organization.objects.create(name=f"{pupils} by {subtopics}")
    teacher = User.objects.create(username=f"t{pupils}", organization=organization, is_owner=True)
    school_class = members.create_class(teacher, "3B")
    people = (User(username=f"p{pupils}-{n}", organization=organization) for n in range(pupils))
    members.enrol(school_class, User.objects.bulk_create(people))
    unit = Project.objects.create(owner=teacher, topic="Algebra")
    replace_syllabus(unit, [f"Subtopic {n}" for n in range(subtopics)])
    add_sheet(unit, [f"Exercise {n}" for n in range(20)])
    book = pdf_of(*(f"Page {n} is about equations. " * 60 for n in range(300)))
    run_job(add_material(unit, ContentFile(book, "book.pdf")).job_id)
    site = Client(headers={"host": "localhost"})
    site.force_login(teacher, "apps.accounts.backend.Backend")
    return site, school_class, unit


def give_answers(assignment_id):
    from apps.classes.models import Work
    from apps.projects.models import Attempt, Subtopic
    from apps.sessions.models import Session, Turn

    chance, works = random.Random(1), Work.objects.filter(assignment=assignment_id)
    projects = works.values("project")
    rows = [row for row in Subtopic.objects.filter(project__in=projects) if chance.random() < 0.75]
    owners = dict(works.values_list("project", "pupil"))
    lessons = Session.objects.bulk_create(
        Session(project_id=row.project_id, owner_id=owners[row.project_id]) for row in rows
    )
    Turn.objects.bulk_create(
        Turn(session=lesson, status="completed", move="next", cycle=1, step=1, evaluation="x" * 600)
        for lesson in lessons * 6
    )
    Attempt.objects.bulk_create(
        Attempt(
            subtopic=row,
            origin="lesson",
            origin_id=lesson.pk,
            answer_id=row.pk * 6 + n,
            task=f"{row.pk}-{n // 3}",
            words="x = 4",
            outcome="right" if chance.random() < 0.7 else "wrong",
        )
        for row, lesson in zip(rows, lessons, strict=True)
        for n in range(6)
    )
    for row in rows:
        row.level, row.needs_work = chance.choice(["practised", "shown"]), chance.random() < 0.05
    Subtopic.objects.bulk_update(rows, ["level", "needs_work"], 500)


def measure(pupils, subtopics=40):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from apps.materials.models import Document, Passage

    site, school_class, unit = school(pupils, subtopics)

    def report(name, method, url, body=None, times=1):
        def send():
            sent = {"data": body, "content_type": "application/json"} if body else {}
            response = getattr(site, method)(url, **sent)
            assert response.status_code < 300, response.text
            responses.append(response)

        responses, start = [], time.perf_counter()
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            cpu = cpu_ms(send, 1)
        wall, count = 1000 * (time.perf_counter() - start), len(queries)
        cpu = cpu_ms(send, times) if times > 1 else cpu
        waited = f", {wall:.0f} ms in all" * (times == 1)
        print(f"  {name:22}{cpu:7.0f} ms CPU, {count} queries{waited}")
        return responses[0]

    print(f"{pupils} pupils, {subtopics} subtopics")
    site.get("/api/classes")  # the first request loads the routes
    stored = Document.objects.count() + Passage.objects.count()
    given = {"project_id": unit.pk}
    made = report("assign", "post", f"/api/classes/{school_class.pk}/assignments", given).json()
    print(
        f"  copies of the book    {Document.objects.count() + Passage.objects.count() - stored:7}"
    )
    give_answers(made["id"])
    last = f"/api/subtopics/{unit.subtopics.last().pk}"
    report("rename a subtopic", "patch", last, {"title": "Inequalities"})
    report("move it to the top", "patch", last, {"position": 0})
    page = report("board", "get", f"/assignments/{made['id']}", times=15).text
    version = page.partition("?version=")[2][:16]
    report(
        "poll, no change", "get", f"/assignments/{made['id']}/changes?version={version}", times=15
    )
    report("board by API", "get", f"/api/assignments/{made['id']}/board", times=15)


def main():
    with temporary_site():
        for pupils in (35, 100, 350):
            measure(pupils)


if __name__ == "__main__":
    main()
