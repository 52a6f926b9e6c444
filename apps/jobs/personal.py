from collections.abc import Iterator

from apps.accounts.models import User
from apps.jobs.models import Job

_FIELDS = (
    "id",
    "kind",
    "subject",
    "status",
    "payload",
    "result",
    "error",
    "created_at",
    "ended_at",
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    jobs = Job.objects.of(user).filter(parent=None).order_by("pk")
    yield "jobs.json", jobs.values(*_FIELDS).iterator(100)
