from collections.abc import Iterator

from apps.accounts.models import User
from apps.invitations.events.serializers import EventSerializer
from apps.invitations.models import Event


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    for event in Event.objects.of(user).order_by("pk").iterator():
        folder = f"events/{event.pk}"
        yield f"{folder}/event.json", EventSerializer(event).data
        yield f"{folder}/versions.json", list(event.versions.order_by("number").values())
        yield f"{folder}/guests.json", list(event.households.order_by("pk").values())
        for photo in event.photos.all():
            yield f"{folder}/{photo.use}-{photo.pk}.jpg", photo.file
