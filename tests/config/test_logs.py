import logging

import pytest
from django.db import DatabaseError, connection, transaction

from config.logs import PrivateFormatter

WORDS = "my sister has leukaemia"


def line(message, *args, error=None):
    exc_info = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord("test", logging.ERROR, __file__, 1, message, args, exc_info)
    return PrivateFormatter().format(record)


def raised(function, *args):
    try:
        function(*args)
    except Exception as error:
        return error


def test_a_traceback_shows_the_place_and_kind_but_not_the_data():
    text = line("Failed", error=raised(int, WORDS))
    assert "ValueError" in text
    assert "in raised" in text
    assert WORDS not in text


def test_causes_are_shown_without_their_data():
    error = RuntimeError(WORDS)
    error.__cause__ = raised({}.__getitem__, WORDS)
    text = line("Failed", error=error)
    assert "KeyError" in text
    assert WORDS not in text


def test_an_exception_given_as_an_argument_loses_its_text():
    assert line("Failed: %s", ValueError(WORDS)).endswith("Failed: ValueError")


def test_a_database_error_names_the_constraint_but_not_the_row(db):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMP TABLE said (text text CONSTRAINT is_short CHECK (text = ''))")
        with pytest.raises(DatabaseError) as caught, transaction.atomic():
            cursor.execute("INSERT INTO said VALUES (%s)", [WORDS])
    text = line("Failed", error=caught.value)
    assert WORDS in str(caught.value)
    assert "is_short" in text
    assert WORDS not in text


@pytest.mark.parametrize(
    "message",
    [
        "Authorization: Bearer hunter22",
        "Cannot reach redis://:hunter22@cache:6379/0",
        "Cannot reach postgresql://ana:p@hunter22@db/memotide",
        "Error handling GET /admin/memory/memo/?q=hunter22",
        "The key sk-hunter22 was refused",
    ],
)
def test_secrets_and_query_strings_are_hidden(message, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hunter22")
    assert "hunter22" not in line(message)
    assert "[hidden]" in line(message)
