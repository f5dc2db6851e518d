import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

VERSION_1 = Path(__file__).with_name("version_1.json")


@pytest.fixture
def download(api, run):
    run(VERSION_1)

    def download(person):
        response = api.client.get(f"/api/v1/people/{person}/export/")
        assert (response.status_code, response["Content-Type"]) == (200, "application/json")
        return response.getvalue().decode()

    return download


def test_it_holds_what_is_theirs_and_nothing_private_to_others(download):
    anas, bens = download("ana"), download("ben")
    for words in ("Zanzibar", "ukulele", "origami", "obsidian", "periwinkle", "Sundays suit me"):
        assert words in anas
    for words in ("chess", "stoical", "77123", "Rex", "demote"):
        assert words not in anas
    assert "chess" in bens
    assert "sourdough" in bens
    for words in ("Zanzibar", "ukulele", "warfarin", "obsidian", "Kyiv", "lighthouse", "diary"):
        assert words not in bens


def test_a_memo_shared_with_them_comes_without_its_sources_or_history(download):
    export = json.loads(text := download("ana"))
    (memo,) = (memo for memo in export["memos"] if memo["id"] == "shared")
    assert memo["text"] == "I am allergic to nuts."
    assert "walnut" not in text
    assert memo["ref"] not in {r["memo"] for r in export["history"] + export["reinforcements"]}
    assert "walnut" in download("eva")


def test_whoever_left_a_session_sees_nothing_of_it_since(api, download):
    api.delete("/sessions/couple/people/ben/")
    api.patch("/sessions/couple/", {"metadata": {"next": "divorce"}})
    api.store("ana", "Now that he has gone.", "couple", shared=True)
    bens = download("ben")
    assert "sourdough" in bens
    assert "divorce" not in bens
    assert "has gone" not in bens


def test_it_gives_them_the_same_memos_in_another_workspace(api, outsider, download, run):
    def private(api):
        memos = (memo for memo in api.memos("ana") if memo["audience"] != "workspace")
        return [(memo["id"], memo["text"], memo["audience"], memo["sources"]) for memo in memos]

    outsider.patch("/people/ana/", {"display_name": "Ana"})
    run(download("ana"), workspace="theirs")
    outsider.settle()
    assert private(outsider) == private(api) != []
    assert outsider.get("/people/ana/playbook/") == api.get("/people/ana/playbook/")
    profile = outsider.get("/people/ana/")
    assert (profile["display_name"], profile["time_zone"]) == ("Ana", "Europe/Kyiv")
    assert outsider.get("/memos/shared/history/", person="ana")["results"] == []


def test_the_command_writes_to_standard_output(download, capfdbinary):
    call_command("export_data", "--workspace", "ours", "--person", "ben")
    assert json.loads(capfdbinary.readouterr().out)["memos"] == json.loads(download("ben"))["memos"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--person", "nobody"], "no person 'nobody'"), (["absent/export.json"], "Cannot write")],
)
def test_the_command_names_what_is_wrong(workspace, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("export_data", *arguments, "--workspace", "ours", stdout=io.StringIO())
