"""Having a vision model copy out a photo, a page or the pictures on it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.actions import action_of
from apps.generations.call import Call, Unusable
from apps.generations.gateway import complete
from apps.generations.prices import cost_in_words, tariff_for
from apps.jobs.run import Run
from apps.materials.extraction import pictures_of
from apps.materials.models import Material
from apps.prompts.library import prompt
from apps.providers.capabilities import can_see
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.providers.types import Finish, Message, Route, Usage
from apps.vision.cascade import vision_routes

KIND = "materials.scan"
NO_TEXT = "NO_TEXT"
MAX_TOKENS = 4000
_USUAL_PAGE = Usage(input=2500, output=700)


def readers_for(user: User) -> list[Route]:
    """A design has a local analysis to fall back on. A scan has none, so any provider may try."""
    with suppress(NoProvider):
        routes = vision_routes(user) if settings.VISION_ORDER_IS_SET else routes_for(user)
        if routes := [route for route in routes if can_see(route)]:
            return routes
    raise NoProvider(
        _("Photos and scans need a model that can see. Connect one in the model settings.")
    )


class Offer(NamedTuple):
    model: str
    cost: str


def offers(user: User, page_counts: Sequence[int]) -> list[Offer | None]:
    """For each number of pages to read: which model would do it, and for about how much."""
    with suppress(NoProvider):
        if any(page_counts):
            route = readers_for(user)[0]
            tariff = tariff_for(route)
            each = tariff.cost(_USUAL_PAGE)
            costs = ((n, cost_in_words(each and each * n, tariff.is_estimate)) for n in page_counts)
            return [Offer(route.model, cost) if n else None for n, cost in costs]
    return [None] * len(page_counts)


def material_of(run: Run) -> Material:
    if material := Material.objects.filter(pk=run.payload["material_id"]).first():
        return material
    raise AppError("not_found", _("This material has been deleted."))


def read_scan(run: Run) -> dict[str, Any]:
    reading: dict[str, Any] = run.checkpoint("reading", lambda: _transcribe(run))
    return reading


def _transcribe(run: Run) -> dict[str, Any]:
    document, page = material_of(run).document, run.payload["page"]
    with document.open() as file:
        names = document.pictures.get(str(page), [])
        pictures = pictures_of(file, document.kind, page, names, background=True)
    if not pictures:
        return {"text": ""}
    message = Message("user", quoted("page", page), images=tuple(pictures))
    call = Call("scan", prompt("materials.scan", no_text=NO_TEXT), [message], MAX_TOKENS)
    answer = complete(action_of(run, readers_for(run.user)), call)
    if answer.finish != Finish.STOP or not answer.value.strip():
        raise Unusable(_("The model did not copy out the whole page. Try again."))
    text = "" if answer.value.strip(" \n.`*") == NO_TEXT else answer.value
    return {"text": text, "on_own_key": not answer.route.metered}
