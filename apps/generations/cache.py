"""Validated answers, kept so that the same request is not paid for twice."""

import hashlib
import json
from typing import Any

from django.conf import settings
from django.core.cache import caches

from apps.accounts.models import User
from apps.generations.call import Call
from apps.providers.types import Route

PREFIX = "ai:generation:"


def cache_key(user: User, route: Route, call: Call) -> str:
    audience = user.organization_id or f"user {user.pk}"
    messages = [
        [m.role, m.content, [hashlib.sha256(image).hexdigest() for image in m.images]]
        for m in call.messages
    ]
    asked = json.dumps([audience, route.model, call.system, messages, call.schema], sort_keys=True)
    return PREFIX + hashlib.sha256(asked.encode()).hexdigest()


def recall(key: str) -> str | None:
    text = caches["generations"].get(key)
    return text if isinstance(text, str) else None


def remember(key: str, text: str) -> None:
    caches["generations"].set(key, text, settings.AI_CACHE_TTL)


def clear() -> int:
    """Forget every answer, and say how many there were."""
    backend: Any = caches["generations"]
    return backend.clear_prefix(PREFIX)
