from collections.abc import Iterator

from apps.accounts.models import User
from apps.generations.export import COLUMNS
from apps.generations.models import Generation


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    columns = [column for column in COLUMNS if "__" not in column]
    rows = Generation.objects.filter(user=user).order_by("pk")
    yield "ledger.json", rows.values(*columns, "error_message").iterator()
