"""Who reads a picture's style: each provider in turn, down to the analysis in this process."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import IO, Annotated, Any, get_args

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.actions import Action, acting
from apps.generations.call import Call
from apps.generations.gateway import ask
from apps.prompts.library import prompt
from apps.providers.errors import NoProvider
from apps.providers.registry import canonical
from apps.providers.routes import routes_for
from apps.providers.types import Message, Route
from apps.quotas.models import Meter
from apps.vision.analysis import LOCAL, Analysis, analyse, fonts_for
from apps.vision.fonts import Style
from apps.vision.intake import as_jpeg, read_image
from apps.vision.scheme import ColorScheme, Design, Typography

AUTO = "auto"
_PUBLIC_NAMES = {"anthropic": "claude"}


def _with_fonts(hints: Any) -> Any:
    return [hint for hint in hints if hint in get_args(Style)] if isinstance(hints, list) else hints


class Reading(BaseModel):
    color_scheme: ColorScheme
    style_hints: Annotated[list[Style], BeforeValidator(_with_fonts)]
    typography: Typography
    mood: str


def vision_routes(user: User, provider: str = AUTO) -> list[Route]:
    """The models that may be sent this user's picture, in order. Empty means local analysis."""
    name = canonical(provider) or AUTO
    if name != AUTO:
        return [] if name == LOCAL else routes_for(user, name)
    order = [canonical(name) for name in settings.VISION_ORDER]
    usable: list[Route] = []
    with suppress(NoProvider):  # this honours a user's choice of one provider, or of the local one
        usable = routes_for(user)
    clouds = order[: order.index(LOCAL)] if LOCAL in order else order
    routes = [route for name in clouds for route in usable if route.provider == name]
    if not routes and LOCAL not in order:
        raise NoProvider(_("No model that can see pictures is connected. Use the local analysis."))
    return routes


def read_style(
    action: Action,
    routes: Sequence[Route],
    jpeg: bytes,
    measured: Analysis,
    provider: str = AUTO,
    fresh: bool = False,
) -> tuple[Analysis, Decimal | None]:
    """The analysis with the first model's reading of the style, and what that call cost."""
    message = Message("user", quoted("measured_colours", measured["colors"]), (jpeg,))
    call = Call("vision", prompt("vision.style"), [message], max_tokens=300)
    is_final = canonical(provider) not in (AUTO, "") or LOCAL not in settings.VISION_ORDER
    for route in routes:
        try:
            answer = ask(action.through(route), call, Reading, fresh=fresh)
        except AppError:
            if is_final and route == routes[-1]:
                raise
        else:
            return _with_reading(measured, answer.value, route), answer.cost_usd
    return measured, Decimal(0)


def analyse_for(user: User, file: IO[bytes], provider: str = AUTO) -> Analysis:
    """One unit of quota if a model on a shared key answers; none for a bad file or local work."""
    image = read_image(file)
    measured = analyse(image)
    routes = vision_routes(user, provider)
    if not routes:
        return measured
    with acting(user, Meter.GENERATIONS, metered_first(routes)) as action:
        return read_style(action, routes, as_jpeg(image)[0], measured, provider)[0]


def metered_first(routes: Sequence[Route]) -> list[Route]:
    """An action is counted by its first route, and any of these may be the one that works."""
    return sorted(routes, key=lambda route: not route.metered)


def _with_reading(measured: Analysis, reading: Reading, route: Route) -> Analysis:
    design = Design(
        color_scheme=reading.color_scheme,
        style_hints=reading.style_hints[:3] or measured["design"]["style_hints"],
        typography=reading.typography,
        mood=reading.mood[:160] or measured["design"]["mood"],
    )
    provider = _PUBLIC_NAMES.get(route.provider, route.provider)
    return {**measured, "design": design, "fonts": fonts_for(design), "provider": provider}
