from collections.abc import Iterator

from apps.accounts.models import User
from apps.projects.models import Attempt, Profile, Project


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    yield "profile.json", list(Profile.objects.filter(user=user).values())
    for project in Project.objects.of(user).values():
        row = Project(pk=project["id"])
        related = {
            "syllabus": list(row.subtopics.values()),
            "notes": list(row.notes.values()),
            "exercises": list(row.exercises.values()),
        }
        attempts = Attempt.objects.filter(subtopic__project=row).order_by("pk")
        yield f"projects/{row.pk}-attempts.json", attempts.values().iterator()
        yield f"projects/{row.pk}.json", {**project, **related}
