"""Having a vision model copy out a photo or a scanned page."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.actions import action_of
from apps.generations.call import Call, Unusable
from apps.generations.gateway import complete
from apps.generations.prices import tariff_of
from apps.jobs.run import Run
from apps.materials.models import Material
from apps.prompts.library import prompt
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.providers.types import Finish, Message, Route, Usage
from apps.vision.cascade import vision_routes
from apps.vision.intake import MAX_SIDE_LENGTH, as_jpeg
from apps.vision.pdf import open_pdf

KIND = "materials.scan"
NO_TEXT = "NO_TEXT"
MAX_TOKENS = 4000
_USUAL_PAGE = Usage(input=2500, output=700)


def readers_for(user: User) -> list[Route]:
    """A design has a local analysis to fall back on. A scan has none, so any provider may try."""
    with suppress(NoProvider):
        routes = vision_routes(user) if settings.VISION_ORDER_IS_SET else routes_for(user)
        if routes := [route for route in routes if not route.is_local]:
            return routes
    raise NoProvider(
        _("Photos and scans need a model that can see. Connect one in the model settings.")
    )


class Offer(NamedTuple):
    model: str
    cost_usd: Decimal | None


def offers(user: User, materials: Sequence[Material]) -> list[Offer | None]:
    """For each material with pages to read: which model would do it, and for about how much."""
    counts = [len(material.pages_without_text) for material in materials]
    with suppress(NoProvider):
        if any(counts):
            route = readers_for(user)[0]
            each = tariff_of(route.provider, route.model).cost(_USUAL_PAGE)
            return [Offer(route.model, each and each * n) if n else None for n in counts]
    return [None] * len(materials)


def material_of(run: Run) -> Material:
    if material := Material.objects.filter(pk=run.payload["material_id"]).first():
        return material
    raise AppError("not_found", _("This material has been deleted."))


def read_scan(run: Run) -> dict[str, Any]:
    return {"text": run.checkpoint("text", lambda: _copied_out(run))}


def _copied_out(run: Run) -> str:
    picture = _picture(material_of(run), run.payload["page"])
    if picture is None:
        return ""
    message = Message("user", quoted("page", run.payload["page"]), images=(picture,))
    call = Call("scan", prompt("materials.scan", no_text=NO_TEXT), [message], MAX_TOKENS)
    answer = complete(action_of(run, readers_for(run.user)), call)
    if answer.finish != Finish.STOP or not answer.value.strip():
        raise Unusable(_("The model did not copy out the whole page. Try again."))
    return "" if answer.value.strip(" \n.`*") == NO_TEXT else answer.value


def _picture(material: Material, page: int) -> bytes | None:
    """None for a page of one colour, which is not worth a call."""
    with material.open() as file:
        if material.kind == Material.Kind.PHOTO:
            return file.read()
        with open_pdf(file) as pdf:
            image = pdf.picture(page, MAX_SIDE_LENGTH)
    return None if image.getcolors(1) else as_jpeg(image)[0]
