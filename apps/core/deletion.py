from contextlib import suppress

from django.db import IntegrityError, models, transaction

_RETRIES = 3


def delete_with_retry(row: models.Model) -> None:
    """Delete a row to which a job may be adding: what it adds in between fails the commit."""
    rows = type(row)._base_manager.filter(pk=row.pk)
    for _ in range(_RETRIES):
        with suppress(IntegrityError):
            return _delete(rows)
    return _delete(rows)


@transaction.atomic
def _delete(rows: models.QuerySet[models.Model]) -> None:
    rows.delete()
