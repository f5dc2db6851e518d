import os
import signal
import stat
import tempfile
from pathlib import Path

import psycopg
import pytest

from benchmarks.stack import wait_until
from config.launcher.database import EmbeddedDatabase


@pytest.fixture(scope="module")
def home():
    """Inside a folder that only its owner may enter, under a long name with spaces and quotes."""
    with tempfile.TemporaryDirectory() as closed:
        yield Path(closed) / ("Ana's data " * 10).strip()


def ask(database, sql):
    with psycopg.connect(database.url) as connection:
        return connection.execute(sql).fetchone()[0]


def test_it_runs_on_a_private_socket_and_widens_no_folder(home):
    database = EmbeddedDatabase(home)
    with database.in_use():
        assert ask(database, "SHOW listen_addresses") == ""
        assert ask(database, "SHOW jit") == "off"
        assert stat.S_IMODE(database.sockets.stat().st_mode) == 0o700
    assert stat.S_IMODE(home.parent.stat().st_mode) == 0o700


def test_the_last_user_stops_it_even_if_another_started_it(home):
    command, up = EmbeddedDatabase(home).in_use(), EmbeddedDatabase(home)
    command.__enter__()
    with up.in_use():
        command.__exit__(None, None, None)
        assert ask(up, "SELECT 1") == 1
    assert up.has_died()


def test_committed_rows_survive_a_kill(home):
    database = EmbeddedDatabase(home)
    with database.in_use():
        with psycopg.connect(database.url) as connection:
            connection.execute("CREATE TABLE kept AS SELECT 7 AS number")
        os.kill(database.pid(), signal.SIGKILL)
        wait_until(database.has_died, "the server to end")
        database.ensure_running()
        assert ask(database, "SELECT number FROM kept") == 7


def test_a_process_id_left_from_before_a_reboot_is_ignored(home):
    database = EmbeddedDatabase(home)
    with database.in_use():
        pass
    (database.folder / "data" / "postmaster.pid").write_text(f"{os.getpid()}\nready\n")
    with database.in_use():
        assert database.pid() != os.getpid()


def test_its_log_quotes_no_data(home):
    database = EmbeddedDatabase(home)
    with database.in_use(), pytest.raises(psycopg.DataError):
        ask(database, "SELECT 'leukaemia'::int")
    assert "leukaemia" not in database.log.read_text()
