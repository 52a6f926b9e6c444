"""A request repeated with the same Idempotency-Key runs once."""

import hashlib
import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import FirstAnswer, User
from apps.core.errors import Conflict
from apps.core.process import this_process

KEPT_FOR = timedelta(days=1)
ABANDONED_AFTER = timedelta(minutes=10)
WAIT_SECONDS = 30


def key_digest(user: User, path: str, key: str) -> str:
    return hashlib.sha256(f"{user.pk}\n{path}\n{key}".encode(errors="replace")).hexdigest()


def claim(user: User, digest: str) -> FirstAnswer:
    """A row with no status if this request is the first, else the first one's answer."""
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        answer, created = FirstAnswer.objects.get_or_create(
            owner=user, digest=digest, defaults={"holder": this_process()}
        )
        if created or answer.status:
            return answer
        if answer.created_at < timezone.now() - ABANDONED_AFTER:
            answer.delete()
        connection.close_if_unusable_or_obsolete()
        time.sleep(0.1)
    raise Conflict("in_progress", _("The first request with this key is still running."))


def free_keys_of(dead: list[str]) -> None:
    """These processes will never answer, so their requests may be sent again."""
    FirstAnswer.objects.filter(status=None, holder__in=dead).delete()


def forget_old_answers() -> None:
    FirstAnswer.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
