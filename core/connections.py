from django.db import connection


def release_connection() -> None:
    """Give this thread's connection back to the pool before a long wait."""
    if not connection.in_atomic_block:
        connection.close()
