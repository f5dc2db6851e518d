import pytest
from django.core.management import CommandError, call_command


def test_it_prints_the_best_first_with_its_source(store, capsys):
    store(
        "I drive a Volvo.", "My sister\x1b[2J lives in Lviv.", session="s1", at="2024-05-01T10:00Z"
    )
    call_command("recall", "sister", "--workspace", "ours", "--person", "ana", "--explain")
    text, source, parts, *_ = capsys.readouterr().out.splitlines()
    assert text.endswith("My sister [2J lives in Lviv.")
    assert source.strip() == "2024-05-01, user message in s1, ana"
    assert "words +" in parts


def test_without_a_person_it_shows_nothing_private(store, capsys):
    store("My sister lives in Lviv.")
    call_command("recall", "sister", "--workspace", "ours")
    assert capsys.readouterr().out == "Nothing found. Private conversations need --person.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--workspace", "x"], "no workspace"),
        (["--workspace", "ours", "--person", "x"], "no person"),
    ],
)
def test_it_names_what_it_cannot_find(workspace, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("recall", "sister", *arguments)
