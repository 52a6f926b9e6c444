"""What the gateway's bookkeeping costs for a turn of two calls: `python -m benchmarks.gateway`.

It finds the route, reserves the unit, opens and closes two ledger rows, and settles, on SQLite.
No provider is called. The time is CPU time, the median of 9 batches of 100 turns.
"""

import os
import tempfile
import time
from statistics import median

BATCHES, TURNS = 9, 100


def measure():
    from django.core.management import call_command
    from django.db import connection, transaction
    from django.test.utils import CaptureQueriesContext

    from apps.accounts.models import Organization, User
    from apps.generations import actions
    from apps.generations.attempt import Attempt
    from apps.generations.call import Call
    from apps.providers.routes import routes_for
    from apps.providers.types import Finish, Message, Result, Usage
    from apps.quotas.limits import put_on_plan

    call_command("migrate", verbosity=0)
    organization = Organization.objects.create(name="School")
    put_on_plan(organization, "school")
    user = User.objects.create(username="ana", organization=organization)
    call = Call("reply", "Teach well. " * 400, [Message("user", "What is a limit?")], 1024)

    def turn():
        with transaction.atomic():
            action = actions.begin(user, "turns", routes_for(user))
        for size in (900, 1200):
            attempt = Attempt.open(action, action.routes[0], call)
            attempt._close(Result("", Finish.STOP, Usage(size, 100)), None)
        actions.settle(action.reservation.pk, succeeded=True)

    def batch():
        started = time.process_time()
        for _ in range(TURNS):
            turn()
        return (time.process_time() - started) * 1000 / TURNS

    turn()
    with CaptureQueriesContext(connection) as queries:
        turn()
    statements = sum(not query["sql"].startswith(("BEGIN", "COMMIT")) for query in queries)
    print(f"{statements} statements, {median(batch() for _ in range(BATCHES)):.2f} ms a turn")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            PELDANO_DATA_DIR=folder,
            PELDANO_OPENAI_API_KEY="unused",
        )
        import django

        django.setup()
        measure()
