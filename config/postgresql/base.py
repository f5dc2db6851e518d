"""Django's PostgreSQL backend, with a pool that recovers at once from a restart of the server."""

import select
from typing import Any

import psycopg
from django.db.backends.postgresql import base

# Enough for search and context. Each kept plan takes memory in the server.
PREPARED_STATEMENTS = 40


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> psycopg.Connection:
        # CONN_HEALTH_CHECKS costs a round trip, and sleeps ever longer after each dead connection.
        while True:
            connection: psycopg.Connection = super().get_new_connection(conn_params)
            if not (self.pool and _has_hung_up(connection)):
                connection.prepared_max = PREPARED_STATEMENTS
                return connection
            connection.close()
            self.pool.putconn(connection)


def _has_hung_up(connection: psycopg.Connection) -> bool:
    """A server sends nothing on an idle connection but its goodbye."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return bool(poller.poll(0))
