import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from config.connections import database_setting
from config.schema import direct_connection


def test_a_url_is_read_as_postgresql_reads_it():
    setting = database_setting("postgres://ana:p%40ss@db:6432/m?sslmode=require", pool_size=3)
    parts = [setting[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ana", "p@ss", "db", "6432", "m"]
    assert setting["OPTIONS"]["sslmode"] == "require"


@pytest.mark.parametrize(
    "url",
    ["mysql://a:hunter22@db/m", "postgresql://a:hunter22%@db/m", "postgresql://a:hunter22@db"],
)
def test_a_bad_url_is_refused_without_quoting_it(url):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL") as caught:
        database_setting(url, pool_size=3)
    assert "hunter22" not in str(caught.value)


@pytest.mark.django_db(transaction=True)
def test_a_pooled_connection_that_the_server_ended_is_never_handed_out():
    connection.ensure_connection()
    connection.close()
    with direct_connection() as other:
        ended = other.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND application_name = 'memotide'"
        ).fetchall()
    assert ended
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT 1").fetchone() == (1,)
