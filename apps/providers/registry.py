"""The installed plugins: those that ship here, and any under the entry point `peldano`."""

import logging
from functools import cache
from importlib.metadata import entry_points

import pluggy
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.providers import errors, hooks
from apps.providers.plugins.anthropic import Anthropic
from apps.providers.plugins.gemini import Gemini
from apps.providers.plugins.local import Local
from apps.providers.plugins.ollama import CompatibleOrOllama
from apps.providers.plugins.openai import OpenAI
from apps.providers.plugins.whisper import Whisper
from apps.providers.types import Provider, Route

logger = logging.getLogger(__name__)
BUILT_IN = (OpenAI(), Anthropic(), Gemini(), CompatibleOrOllama(), Local())
ALIASES = {"claude": "anthropic"}


@cache
def plugins() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("peldano")
    manager.add_hookspecs(hooks)
    for plugin in BUILT_IN:
        manager.register(plugin, plugin.about.name)
    manager.register(Whisper(), "whisper")
    for entry in entry_points(group="peldano"):
        try:
            manager.register(entry.load(), entry.name)
        except Exception:
            logger.exception("The plugin %s could not be loaded; going on without it.", entry.name)
    return manager


@cache
def providers() -> dict[str, Provider]:
    found = {about.name: about for about in reversed(plugins().hook.ai_provider())}
    errors.TITLES.update({n: about.title for n, about in found.items() if n not in errors.TITLES})
    return found


def canonical(name: str) -> str:
    name = name.strip().lower()
    return ALIASES.get(name, name)


def provider_named(name: str) -> Provider:
    if about := providers().get(canonical(name)):
        return about
    detail = _("There is no such provider. Choose one of: %(names)s.")
    raise AppError("unknown_provider", detail % {"names": ", ".join(providers())})


def max_output(route: Route, max_tokens: int) -> int:
    """The most tokens that a call may be billed for: some models get room to reason."""
    plugin = next((each for each in BUILT_IN if each.about.name == route.provider), None)
    return plugin.token_limit(route, max_tokens) if plugin else max_tokens


def is_foreign(about: Provider, model: str) -> bool:
    """Whether another plugin would claim this model, and be handed this provider's key with it."""
    return any(
        other.prefix and model.startswith(other.prefix) and not model.startswith(about.prefix)
        for other in providers().values()
    )
