"""Plain-text email, sent outside the request."""

import asyncio
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string

from apps.accounts.models import User
from apps.accounts.preferences import as_seen_by
from apps.core import loop
from apps.core.choices import current_language

logger = logging.getLogger(__name__)
RETRY_PAUSES: tuple[float, ...] = (5, 30)  # seconds
_senders = ThreadPoolExecutor(2, thread_name_prefix="mail")


def mail_is_on() -> bool:
    return bool(settings.EMAIL_URL)


def compose(
    user: User, template: str, context: Mapping[str, Any], headers: Mapping[str, str] | None = None
) -> EmailMessage:
    """In the user's language and time zone. The template's first line is the subject."""
    with as_seen_by(user, user.language or current_language()):
        text = render_to_string(template, {"user": user, "site": settings.BASE_URL, **context})
    subject, _newline, body = text.strip().partition("\n")
    headers = {"Auto-Submitted": "auto-generated", **(headers or {})}
    return EmailMessage(subject.strip(), f"{body.strip()}\n", to=[user.email], headers=headers)


def can_mail(user: User) -> bool:
    return mail_is_on() and user.is_active and bool(user.confirmed_email)


def mail_user(
    user: User, template: str, context: Mapping[str, Any], headers: Mapping[str, str] | None = None
) -> bool:
    """Send it in the background. False, and nothing is sent, without a confirmed address."""
    if reachable := can_mail(user):
        send_later(compose(user, template, context, headers))
    return reachable


def send_later(message: EmailMessage) -> None:
    """After the commit. It is kept only in memory, since it may hold a secret link."""
    transaction.on_commit(lambda: loop.spawn(_deliver(message)))


async def _deliver(message: EmailMessage) -> None:
    for pause in (*RETRY_PAUSES, None):
        try:
            await asyncio.get_running_loop().run_in_executor(_senders, message.send)
            return
        except (OSError, ValueError) as error:  # smtplib's errors are OSErrors
            if pause is None:
                logger.error(
                    "An email was not sent (%s). Run: peldano doctor", type(error).__name__
                )
            else:
                await asyncio.sleep(pause)
