"""What the pages on the ledger cost as it grows: `python -m benchmarks.ledger`.

A hundred learners in four classes make calls for three purposes on each of 180 days, on SQLite.
Times are CPU milliseconds through Django's test client, the median of 7. Steps are thousands of
instructions of SQLite's virtual machine, which no other load on the computer changes.
"""

import os
import tempfile
import time
from datetime import timedelta
from statistics import median

SIZES = (100_000, 1_000_000)
LEARNERS, DAYS = 100, 180
PURPOSES = ("reply", "evaluator", "grade")
LEDGER = "/admin/generations/generation/"
SHARED = "user_id, organization_id, purpose, provider, model, metered"
SUM_BY_DAY = f"""
    INSERT INTO generations_dailytotal
        (key, day, {SHARED}, calls, failed, unpriced, tokens, nanodollars, latency_ms)
    SELECT min(id), date(created_at), {SHARED}, count(*), 0, 0, sum(input_tokens),
        count(*) * 1000000, sum(latency_ms)
    FROM generations_generation GROUP BY date(created_at), {SHARED}
"""


def fill(size, learners):
    """Replace the ledger and its totals. Nothing fails, so that filter finds no row early."""
    from django.db import connection, transaction
    from django.utils import timezone

    from apps.generations.models import Generation

    model = Generation(provider="openai", model="gpt-4.1-mini", metered=True, status="completed")
    model.input_tokens, model.latency_ms, model.cost_usd = 900, 800, 0.001
    fields = [field.attname for field in Generation._meta.fields if not field.primary_key]
    start = timezone.now().replace(tzinfo=None) - timedelta(days=DAYS)

    def row(n):
        learner = learners[n % LEARNERS]
        model.user_id, model.organization_id = learner.pk, learner.organization_id
        model.purpose, model.created_at = PURPOSES[n % 3], str(start + timedelta(DAYS * n / size))
        return [vars(model)[name] for name in fields]

    insert = "INSERT INTO generations_generation ({}) VALUES ({})"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("DELETE FROM generations_generation")
        cursor.execute("DELETE FROM generations_dailytotal")
        places = ", ".join(["%s"] * len(fields))
        cursor.executemany(insert.format(", ".join(fields), places), map(row, range(size)))
        cursor.execute(SUM_BY_DAY)


def page_ms(client, url):
    taken = []
    for _ in range(7):
        start = time.process_time()
        assert client.get(url).status_code == 200
        taken.append(1000 * (time.process_time() - start))
    return median(taken)


def page_steps(client, url):
    from django.db import connection

    thousands = []
    connection.connection.set_progress_handler(lambda: thousands.append(1), 1000)
    client.get(url)
    connection.connection.set_progress_handler(None, 0)
    return len(thousands)


def main():
    import django

    django.setup()
    from django.core.management import call_command
    from django.test import Client
    from django.utils import timezone

    from apps.accounts.joining import add_user

    call_command("migrate", verbosity=0)
    learners = [add_user(f"pupil{n}", f"Class {n % 4}", staff=n == 0) for n in range(LEARNERS)]
    client = Client(headers={"host": "localhost"})
    client.force_login(learners[0], "apps.accounts.backend.Backend")
    month = f"{timezone.now() - timedelta(days=120):%Y-%m}"
    filters = (
        *(f"month={month}", "status__exact=failed", "status__exact=pending", "model=unused"),
        *("purpose=grade", "q=pupil7", f"month={month}&organization__id__exact=2"),
    )
    urls = ["/admin/", "/settings/usage", "/settings/organization", LEDGER]
    times = {url: [] for url in (*urls, *(f"{LEDGER}?{query}" for query in filters))}
    for size in SIZES:
        fill(size, learners)
        for url, taken in times.items():
            taken.append(f"{page_ms(client, url):>5.0f} ms {page_steps(client, url):>5} steps")
    print(*(f"{size:>20,}" for size in SIZES), " rows")
    for url, taken in times.items():
        print(*taken, f" {url}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PELDANO_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        main()
