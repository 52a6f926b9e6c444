"""Django's PostgreSQL backend, with a pool that is quick to notice a restart and its end.

psycopg's own check sleeps 1, 2, 4... seconds after each connection that a restart has cut, and
while the server is away it waits out the whole timeout without saying why.
"""

import time
from selectors import EVENT_READ, DefaultSelector
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import PoolTimeout

MAX_WAIT_SECONDS = 30  # seconds, while every connection is in use


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool: Any = self.pool
        if not pool:
            return super().get_new_connection(conn_params)
        deadline, refusals = time.monotonic() + MAX_WAIT_SECONDS, _refusals(pool)
        while True:
            try:
                connection = super().get_new_connection(conn_params)
            except PoolTimeout:
                if time.monotonic() > deadline:
                    raise
                if _refusals(pool) > refusals:
                    self.Database.connect(**conn_params).close()  # raises the cause, if it lasts
                continue
            try:
                # A server that ends a connection says so, and a quiet one saves a round trip.
                if _is_readable(connection):
                    pool.check_connection(connection)
                return connection
            except OperationalError:
                pool.putconn(connection)


def _is_readable(connection: Any) -> bool:
    with DefaultSelector() as selector:
        selector.register(connection, EVENT_READ)
        return bool(selector.select(0))


def _refusals(pool: Any) -> int:
    return pool.get_stats().get("connections_errors", 0)
