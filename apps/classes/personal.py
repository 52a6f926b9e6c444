from collections.abc import Iterator

from apps.accounts.models import User
from apps.classes.access import assignments_taught_by
from apps.classes.models import Concern, Quote, Reminder, Work


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    """What is about this user. A teacher's or a contact's export holds no pupil's words."""
    works = Work.objects.filter(pupil=user).values(
        "project", "assignment__title", "assignment__due_on", "note", "ended_at"
    )
    quotes = Quote.objects.filter(work__pupil=user).values(
        "misconception__title", "misconception__explanation", "attempt", "text"
    )
    taught = assignments_taught_by(user).values("school_class__name", "title", "due_on")
    concerns = Concern.objects.filter(author=user).values("kind", "message", "created_at")
    yield (
        "classes.json",
        {
            "classes": list(user.memberships.values("school_class__name", "role", "created_at")),
            "assigned_to_me": list(works),
            "my_misconceptions": list(quotes),
            "assigned_to_my_classes": list(taught),
            "concerns": list(concerns),
            "reminder": Reminder.objects.filter(user=user).values("by_email", "hour").first(),
        },
    )
