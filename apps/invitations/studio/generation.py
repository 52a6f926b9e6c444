"""Starting the jobs. Whatever can be refused is refused here, before any quota is used."""

from contextlib import suppress
from typing import IO, Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import Conflict
from apps.generations.actions import submit_action
from apps.invitations.events.photos import unsaved_design
from apps.invitations.models import Event
from apps.invitations.studio.writing import open_sections
from apps.jobs.lifecycle import submit
from apps.jobs.models import Job
from apps.providers.errors import NoProvider
from apps.providers.registry import canonical
from apps.providers.routes import routes_for
from apps.providers.types import Route
from apps.vision.analysis import LOCAL, analyse
from apps.vision.cascade import AUTO, metered_first, vision_routes
from apps.vision.intake import read_image

GENERATE, MODIFY, FROM_DESIGN = KINDS = (
    "invitations.generate",
    "invitations.modify",
    "invitations.from_design",
)
DESCRIBE = "invitations.describe"
MAX_REQUEST_LENGTH = 4000
MAX_DESCRIPTION_LENGTH = 2000


@transaction.atomic
def describe(
    user: User,
    description: str,
    event: Event | None = None,
    provider: str = AUTO,
    fresh: bool = False,
) -> Job:
    """Propose facts for a new event, or for this one. The job's page asks the host to confirm."""
    payload = {"event_id": event and event.pk, "request": description, "fresh": fresh}
    subject = event.name if event else description
    job = submit_action(user, DESCRIBE, payload, provider=provider, subject=subject)
    job.url = reverse("invitations:understood", args=[job.pk])
    job.save(update_fields=["url"])
    return job


def has_model(user: User) -> bool:
    with suppress(NoProvider):
        return bool(routes_for(user))
    return False


def generate(event: Event, prompt: str, provider: str = AUTO, fresh: bool = False) -> Job:
    return _submit(event, GENERATE, {"request": prompt, "fresh": fresh}, provider)


def modify(event: Event, instruction: str, provider: str = AUTO, fresh: bool = False) -> Job:
    return _submit(event, MODIFY, {"request": instruction, "fresh": fresh}, provider)


def generate_from_design(
    event: Event,
    file: IO[bytes],
    prompt: str = "",
    provider: str = AUTO,
    vision_provider: str = "",
    fresh: bool = False,
) -> Job:
    """One job and one unit for both steps. The photo is stored only if a model is to see it."""
    image = read_image(file)
    vision_provider = vision_provider or provider
    routes = vision_routes(event.owner, vision_provider)
    photo = unsaved_design(event, image) if routes else None
    routes = metered_first([*writing_routes(event, provider)[:1], *routes])
    payload = {
        "event_id": event.pk,
        "request": prompt,
        "fresh": fresh,
        "provider": provider,
        "vision_provider": vision_provider,
        "measured": analyse(image),
    }
    url = event.get_absolute_url()
    if not routes:
        return submit(event.owner, FROM_DESIGN, payload, url=url, subject=event.name)
    with transaction.atomic():
        job = submit_action(
            event.owner,
            FROM_DESIGN,
            payload,
            provider=provider,
            routes=routes,
            url=url,
            subject=event.name,
        )
        if photo:  # only now, so that a refusal leaves no file behind
            photo.save()
            job.payload["photo_id"] = photo.pk
            job.save(update_fields=["payload"])
    return job


def writing_routes(event: Event, provider: str) -> list[Route]:
    """None if the words stay as they are: all are locked, or `local` has no model to write with."""
    if not open_sections(event):
        return []
    if canonical(provider) != LOCAL:
        return routes_for(event.owner, provider)
    with suppress(NoProvider):
        return routes_for(event.owner, LOCAL)
    return []


def check_unlocked(event: Event) -> None:
    if not open_sections(event):
        raise Conflict("all_locked", _("Every section is locked. Unlock one under Words first."))


def _submit(event: Event, kind: str, payload: dict[str, Any], provider: str) -> Job:
    check_unlocked(event)
    payload = {"event_id": event.pk, **payload}
    return submit_action(
        event.owner,
        kind,
        payload,
        provider=provider,
        url=event.get_absolute_url(),
        subject=event.name,
    )
