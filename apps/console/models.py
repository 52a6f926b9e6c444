import uuid
from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from apps.accounts.models import Owned


def export_path(export: "Export", name: str) -> str:
    return f"exports/{uuid.uuid4().hex}.zip"


class Export(Owned):
    """A zip of everything that the site holds about its owner, kept for a day."""

    file = models.FileField(upload_to=export_path)
    size = models.BigIntegerField()

    class Meta:
        db_table = "ops_export"

    def __str__(self) -> str:
        return f"Export {self.pk}"


@receiver(post_delete, sender=Export)
def delete_file(instance: Export, **_: Any) -> None:
    transaction.on_commit(partial(instance.file.delete, save=False), robust=True)
