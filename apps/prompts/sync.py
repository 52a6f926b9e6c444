"""Bring the shipped texts in the database up to this release."""

from typing import Any

from django.apps import apps as installed
from django.db import transaction

from apps.prompts.models import Prompt
from apps.prompts.shipped import shipped_texts


def sync_prompts() -> int:
    """Returns how many prompts changed. Never writes an override, and deletes nothing."""
    shipped = shipped_texts()
    stored = dict(Prompt.objects.filter(retired=False).values_list("key", "shipped"))
    fresh = [Prompt(key, text) for key, text in sorted(shipped.items()) if stored.get(key) != text]
    gone = stored.keys() - shipped.keys()
    if fresh or gone:
        with transaction.atomic():
            # An upsert, so that two machines may start at the same moment.
            Prompt.objects.bulk_create(
                fresh,
                update_conflicts=True,
                unique_fields=["key"],
                update_fields=["shipped", "retired"],
            )
            Prompt.objects.filter(pk__in=gone).update(retired=True)
    return len(fresh) + len(gone)


def sync_after_migration(apps: Any = installed, **signal: Any) -> None:
    try:
        apps.get_model("prompts", "Prompt")
    except LookupError:  # only another app was migrated, or this one was unapplied
        return
    sync_prompts()
