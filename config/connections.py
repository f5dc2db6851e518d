"""Turns DATABASE_URL and MEMOTIDE_BROKER_URL into a database setting and a broker."""

from typing import Any

import dramatiq
import psycopg
from django.core.exceptions import ImproperlyConfigured
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

POSTGRES_SCHEMES = ("postgresql://", "postgres://")
REDIS_SCHEMES = ("redis://", "rediss://", "unix://")

LIBPQ_DEFAULTS = {
    "application_name": "memotide",
    "connect_timeout": "5",
    # A server that vanished without a word is noticed within 20 s.
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
}
# The pool doubles its pause between attempts. Giving up early keeps that short after an outage.
POOL_DEFAULTS: dict[str, Any] = {"timeout": 30, "reconnect_timeout": 4, "max_idle": 60}


def database_setting(url: str, *, pool_size: int) -> dict[str, Any]:
    options = _libpq_parameters(url, "DATABASE_URL")
    if not options.get("dbname"):
        raise ImproperlyConfigured("DATABASE_URL names no database: end it with /NAME.")
    # Compiling a query that takes milliseconds only slows it.
    options.setdefault("options", "-c jit=off")
    return {
        "ENGINE": "config.postgresql",
        "NAME": options.pop("dbname"),
        **{name.upper(): options.pop(name, "") for name in ("user", "password", "host", "port")},
        "OPTIONS": {
            **options,
            # Applies to core.prepared alone, since Django's own cursors never prepare.
            "prepare_threshold": 1,
            "pool": {**POOL_DEFAULTS, "min_size": 1, "max_size": pool_size},
        },
    }


def broker(*, url: str, middleware: list[dramatiq.Middleware]) -> dramatiq.Broker:
    if url.startswith(POSTGRES_SCHEMES):
        return _postgres_broker(url, middleware)
    if url.startswith(REDIS_SCHEMES):
        return _redis_broker(url, middleware)
    raise ImproperlyConfigured("MEMOTIDE_BROKER_URL must start with redis:// or rediss://.")


def broker_fault(url: str) -> str:
    """Why the broker cannot be reached, if it cannot."""
    import redis

    try:
        if url.startswith(REDIS_SCHEMES):
            redis.Redis.from_url(url, socket_connect_timeout=5, socket_timeout=10).ping()
        else:
            psycopg.connect(**_libpq_parameters(url, "MEMOTIDE_BROKER_URL")).close()
    except (redis.RedisError, psycopg.Error) as error:
        name = "Redis" if url.startswith(REDIS_SCHEMES) else "the queue's database"
        return f"Cannot reach {name} (check MEMOTIDE_BROKER_URL): {str(error).splitlines()[0]}"
    return ""


def _postgres_broker(url: str, middleware: list[dramatiq.Middleware]) -> dramatiq.Broker:
    from dramatiq_postgres import PostgresBroker

    def check(connection: psycopg.Connection) -> None:
        try:
            pool.check_connection(connection)
        except psycopg.Error:
            pool.drain()  # The others died with it, and the pool would sleep after each.
            raise

    parameters = _libpq_parameters(url, "MEMOTIDE_BROKER_URL")
    # A message only wakes a worker, so a commit need not wait for the disk.
    parameters.setdefault("options", "-c synchronous_commit=off")
    # A worker keeps one for each queue that it reads, and one to listen on.
    pool = ConnectionPool(
        kwargs=parameters, min_size=0, max_size=14, open=True, check=check, **POOL_DEFAULTS
    )
    return PostgresBroker(pool=pool, results=False, middleware=middleware, purge_maxage="1 hour")


def _redis_broker(url: str, middleware: list[dramatiq.Middleware]) -> dramatiq.Broker:
    import redis
    from dramatiq.brokers.redis import RedisBroker

    try:
        client = redis.Redis.from_url(url, socket_connect_timeout=5, socket_timeout=10)
    except ValueError as error:
        raise ImproperlyConfigured("MEMOTIDE_BROKER_URL is not a valid Redis URL.") from error
    return RedisBroker(
        client=client, namespace="memotide", middleware=middleware, dead_message_ttl=3_600_000
    )


def _libpq_parameters(url: str, variable: str) -> dict[str, Any]:
    try:
        if url.startswith(POSTGRES_SCHEMES):
            return {**LIBPQ_DEFAULTS, **conninfo_to_dict(url)}
    except psycopg.ProgrammingError:
        pass  # Its text would quote the URL, password and all.
    raise ImproperlyConfigured(
        f"{variable} must look like postgresql://USER:PASSWORD@HOST:5432/NAME, "
        "with special characters percent-encoded."
    )
