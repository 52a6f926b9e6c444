"""Where a user's recording may go."""

from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.providers.errors import NoProvider
from apps.providers.plugins.openai import TRANSCRIPTION_MODEL
from apps.providers.routes import routes_for
from apps.providers.speech.files import local_route
from apps.providers.types import Route


def speech_routes_for(user: User) -> list[Route]:
    """A voice goes to OpenAI only if the user's text may go there too. Never empty."""
    try:
        for_text = routes_for(user)
    except NoProvider:
        for_text = []
    cloud = [
        Route(route.provider, TRANSCRIPTION_MODEL, route.api_key, route.base_url, route.metered)
        for route in for_text
        if route.provider == "openai"
    ]
    local = [route] if (route := local_route()) else []
    prefers_local = bool(for_text) and for_text[0].is_local
    if routes := local + cloud if prefers_local else cloud + local:
        return routes
    raise NoProvider(
        _(
            "Speech recognition needs OpenAI or the extra “speech” on the server. "
            "Choose OpenAI in the model settings, or ask the operator to install the extra."
        )
    )
