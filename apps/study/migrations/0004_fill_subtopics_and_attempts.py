from datetime import timedelta

from django.db import migrations
from django.db.models import OuterRef, Subquery

from apps.projects.migrations._record import Subtopics, compute_levels
from apps.study.cards.draft import key_of

FILED = ("Card", "Question", "Review", "PracticeAnswer")
AGAIN = 1


def forwards(apps, schema_editor):
    subtopics = Subtopics(apps)
    for name in FILED:
        rows = apps.get_model("study", name).objects
        titles = rows.values_list("project", "subtopic_title").distinct()
        for project_id, title in list(titles.order_by("project", "subtopic_title")):
            if title.strip():
                filed = rows.filter(project=project_id, subtopic_title=title)
                filed.update(subtopic=subtopics.id_of(project_id, title))
    attempt = apps.get_model("projects", "Attempt")
    found = [*reviews(apps), *test_answers(apps)]
    last_shown = {}
    for fields in sorted(found, key=lambda fields: fields["created_at"]):
        project_id, at = fields.pop("project_id"), fields["created_at"]
        fields["subtopic_id"] = fields["subtopic_id"] or subtopics.id_of(project_id, "")
        before = last_shown.get((project_id, fields["task"]))
        fields.setdefault("aided", bool(before and timedelta(0) < at - before <= timedelta(1)))
        last_shown[project_id, fields["task"]] = at
    attempt.objects.bulk_create((attempt(**fields) for fields in found), 500)
    compute_levels(apps)


def reviews(apps):
    rows = apps.get_model("study", "Review").objects.exclude(verdict="unsure", rating=None)
    for row in rows.order_by("pk").iterator():
        yield answer(row, row.rating) | {
            "origin": "review",
            "origin_id": row.card_id,
            "delayed": row.delayed,
            "aided": not row.delayed,
            "created_at": row.created_at,
        }


def test_answers(apps):
    rows = apps.get_model("study", "PracticeAnswer").objects.filter(test__graded_at__isnull=False)
    for row in rows.select_related("test").order_by("pk").iterator():
        yield answer(row) | {
            "origin": "test",
            "origin_id": row.test_id,
            "url": f"/tests/{row.test_id}#a{row.pk}",
            "created_at": row.test.submitted_at,
        }


def answer(row, rating=None):
    if rating == AGAIN or row.verdict == "wrong":
        outcome = "wrong"
    elif row.verdict == "almost":
        outcome = "partly"
    else:
        outcome = "right" if row.verdict == "correct" and row.decided_by != "none" else "unchecked"
    return {
        "project_id": row.project_id,
        "subtopic_id": row.subtopic_id,
        "answer_id": row.pk,
        "task": key_of(row.question),
        "question": row.question,
        "words": row.answer,
        "outcome": outcome,
    }


def backwards(apps, schema_editor):
    subtopic = apps.get_model("projects", "Subtopic").objects.filter(pk=OuterRef("subtopic"))
    for name in FILED:
        filed = apps.get_model("study", name).objects.exclude(subtopic=None)
        filed.update(subtopic_title=Subquery(subtopic.order_by().values("title")))
    apps.get_model("projects", "Attempt").objects.exclude(origin="lesson").delete()


class Migration(migrations.Migration):
    dependencies = [("study", "0003_subtopic_keys")]

    operations = [migrations.RunPython(forwards, backwards)]
