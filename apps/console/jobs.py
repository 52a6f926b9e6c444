"""Imported at start, so that a worker knows this app's kinds of job."""

from typing import Any

from django.dispatch import receiver

from apps.accounts.password_links import forget_old_links
from apps.console.account import exporting  # noqa: F401
from apps.console.connections import downloads  # noqa: F401
from apps.jobs.signals import housekeeping


@receiver(housekeeping)
def forget_old_password_links(**kwargs: Any) -> None:
    forget_old_links()
