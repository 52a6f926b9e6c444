"""`session-prompts.json`: all of the server's tutoring that is data, for the browser to follow."""

from typing import Any

from django.conf import settings

from apps.core.choices import Method
from apps.projects.models import TITLE_LENGTH
from apps.projects.notes import MAX_PER_PROMPT
from apps.prompts.library import matrix, texts
from apps.providers import schemas
from apps.providers.plugins import anthropic, gemini, openai
from apps.providers.plugins.base import HEADROOM, Vendor
from apps.sessions import context, decision, prompting, record, switching, transition, verdict
from apps.sessions.models import MAX_MESSAGE_LENGTH
from apps.standalone import archive

VENDORS = (anthropic.Anthropic(), openai.OpenAI(), gemini.Gemini(), openai.Compatible())
_FINISHES = {"anthropic": anthropic.FINISHES, "gemini": gemini.FINISHES}
# A model on the learner's own computer may have to be loaded first, and answers one call at a time.
_OWN_SERVER_TIMEOUT = 120


def session_prompts() -> dict[str, Any]:
    """It is public, so it holds no key and none of the operator's addresses."""
    return {
        "cells": matrix(),
        "prompts": texts(*prompting.PROMPTS),
        "language_names": prompting.LANGUAGE_NAMES,
        "context_fields": {"stable": prompting.STABLE, "evaluator": prompting.FOR_EVALUATOR},
        "calls": {
            "reply": {"max_tokens": prompting.REPLY_TOKENS},
            "evaluator": _structured(prompting.EVALUATOR_TOKENS, verdict.SCHEMA),
            "transition": _structured(prompting.TRANSITION_TOKENS, transition.SCHEMA),
        },
        "limits": {
            "history_messages": prompting.HISTORY_MESSAGES,
            "history_characters": prompting.HISTORY_CHARACTERS,
            "evaluator_messages": prompting.EVALUATOR_MESSAGES,
            "transition_messages": prompting.TRANSITION_MESSAGES,
            "earlier_message_characters": prompting.EARLIER_MESSAGE_CHARACTERS,
            "history_after_jump": context.HISTORY_AFTER_JUMP,
            "pictures_sent": context.PICTURES_SENT,
            "pictures_within_messages": context.PICTURES_WITHIN_MESSAGES,
            "misses_before_showing": decision.MISSES_BEFORE_SHOWING,
            "mistakes_per_verdict": verdict.MAX_MISTAKES,
            "mistakes_per_task": record.MAX_MISTAKES_PER_TASK,
            "subtopics_left": archive.MAX_SUBTOPICS_LEFT,
            "known_mistakes": MAX_PER_PROMPT,
            "title_characters": TITLE_LENGTH,
            "message_characters": MAX_MESSAGE_LENGTH,
            "reply_characters": archive.MAX_REPLY_LENGTH,
            "headroom_tokens": HEADROOM,
            "ratings_compared": switching.RATINGS_COMPARED,
        },
        "confidence_threshold": settings.CONFIDENCE_THRESHOLD,
        "side_by_side": settings.ASYNC_EVALUATION,
        "max_cycles": settings.MAX_CYCLES,
        "first_method": Method.AI_ADAPTIVE,
        "calm_methods": switching.CALM_FIRST,
        "providers": {vendor.about.name: _provider(vendor) for vendor in VENDORS},
        "archive_schema": archive.Archive.model_json_schema(),
    }


def _structured(max_tokens: int, schema: schemas.Schema) -> dict[str, Any]:
    adapted = schemas.adapt(schema)
    return {"max_tokens": max_tokens, "schema": adapted, "shown": schemas.shown_in("", adapted)}


def _provider(vendor: Vendor) -> dict[str, Any]:
    about = vendor.about
    least_timeout = _OWN_SERVER_TIMEOUT if about.needs_address else 0
    return {
        "default_model": about.default_model,
        "base_url": about.base_url,
        "needs_key": about.needs_key,
        "key_page": about.key_page,
        "key_prefixes": [prefix for prefix in about.key_prefixes if prefix],
        "statuses": anthropic.STATUSES if about.name == "anthropic" else {},
        "finishes": _FINISHES.get(about.name, openai.FINISHES),
        "timeout": max(settings.PROVIDER_TIMEOUT, least_timeout),
    }
