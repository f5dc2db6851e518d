import json
import shutil
import zipfile
from pathlib import Path

import pytest


def post(user, second, text, thread=None, **fields):
    in_thread = {"thread_ts": f"17000000{thread}.000100"} if thread else {}
    return {"user": user, "ts": f"17000000{second}.000100", "text": text, **in_thread, **fields}


EXPORT = {
    "users.json": [
        {"id": "UA", "name": "ana", "real_name": "Ana Silva", "tz": "Europe/Lisbon"},
        {"id": "UB", "name": "ben"},
        {"id": "UE", "name": "eva"},
        {"id": "UX", "name": "deploys", "is_bot": True},
    ],
    "channels.json": [{"id": "C1", "name": "general", "members": ["UA"]}],
    "groups.json": [{"id": "G1", "name": "hiring", "members": ["UA", "UB", "UX"]}],
    "dms.json": [{"id": "D1", "members": ["UA", "UE"]}],
    "general/2023-11-14.json": [
        post("UB", 10, "<@UB> has joined the channel", subtype="channel_join"),
        post("UB", 11, "<@UA> see <https://example.com|this> in <#C1> &amp; &lt;b&gt;", 11),
        post("UX", 12, "Deployed.", reactions=[{"name": "tada", "count": 2}]),
    ],
    "general/2023-11-15.json": [post("UA", 20, "Seen.", 11), post("UA", 21, "Orphan.", 10)],
    "hiring/2023-11-14.json": [
        post("UA", 30, "Offer sent.", 30),
        post("UB", 31, "Good.", 30),
        post("UE", 32, "I am leaving this channel."),
        post("UA", 33, "She has left."),
    ],
    "D1/2023-11-14.json": [post("UE", 40, "Just us.")],
    "unlisted/2023-11-14.json": [post("UE", 50, "Whose?")],
}


@pytest.fixture
def folder(tmp_path):
    for name, content in EXPORT.items():
        (path := tmp_path / "export" / "Acme" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content, indent=4))
    return tmp_path / "export"


def test_a_zip_and_its_folder_are_the_same_history(run, folder):
    assert "9 messages" in run(Path(shutil.make_archive(folder, "zip", folder))).out
    assert "Added nothing. Already imported: 9." in run(folder).out


def test_names_mentions_reactions_and_bots_are_kept(run, folder, api):
    run(folder)
    said, deployed = api.get("/sessions/C1/messages/")["results"]
    assert said["text"] == "@Ana Silva see this (https://example.com) in #general & <b>"
    assert said["at"] == "2023-11-14T22:13:31.000100Z"
    assert (deployed["role"], deployed["reactions"]) == ("assistant", {"tada": 2})
    ana = api.get("/people/UA/")
    assert (ana["display_name"], ana["time_zone"]) == ("Ana Silva", "Europe/Lisbon")


def test_replies_are_threads_that_branch_from_their_roots(run, folder, stored):
    run(folder)
    roots = dict(stored("text", "session__branched_from__external_id"))
    assert (roots["Seen."], roots["Good."]) == ("1700000011.000100", "1700000030.000100")
    assert roots["Orphan."] is None


def test_private_channels_and_direct_messages_keep_their_audience(run, folder, stored):
    printed = run(folder)
    readers = dict(stored("text", "readers"))
    assert readers["Offer sent."] == readers["Good."] == readers["She has left."] == ["UA", "UB"]
    assert readers["I am leaving this channel."] == ["UA", "UB", "UE"]
    assert readers["Just us."] == ["UA", "UE"]
    assert "Whose?" not in readers
    assert "unlisted/2023-11-14.json: No list names its folder" in printed.err


def add_day(folder, *messages):
    (folder / "Acme" / "general" / "2023-11-16.json").write_text(json.dumps(messages))


def test_apps_and_guests_that_no_list_names_are_told_apart(run, folder, stored, api):
    add_day(
        folder,
        post("U9", 60, "An app.", bot_id="B1"),
        post(None, 61, "A webhook.", bot_id="B2"),
        post("UA", 62, "Through an app.", bot_id="B1"),
        post("U7", 63, "A guest.", user_profile={"real_name": "Gil Costa"}),
        post(
            None, 64, "A comment", subtype="file_comment", comment={"user": "UB", "comment": "Ok"}
        ),
        post("UA", 65, "", files=[{"mode": "hidden_by_limit"}]),
    )
    assert "Skipped: 1." in run(folder).out
    assert {
        ("An app.", "assistant", None),
        ("A webhook.", "assistant", None),
        ("Through an app.", "user", "UA"),
        ("A guest.", "user", "U7"),
        ("Ok", "user", "UB"),
    } <= set(stored("text", "role", "person"))
    assert api.get("/people/U7/")["display_name"] == "Gil Costa"


def test_a_forwarded_message_is_quoted_and_not_said(run, folder, stored):
    add_day(folder, post("UA", 60, "", attachments=[{"text": "I am diabetic.\nI need insulin."}]))
    run(folder)
    assert "> I am diabetic.\n> I need insulin." in stored("text")


@pytest.mark.parametrize("name", ["caf\u00e9", "cafe\u0301"])
def test_a_channels_folder_is_found_however_the_zip_spells_its_accents(run, stored, tmp_path, name):
    stand_in = "#" * len(name.encode())
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("channels.json", json.dumps([{"id": "C1", "name": "caf\u00e9"}]))
        archive.writestr(f"{stand_in}/2023-11-14.json", json.dumps([post("UA", 10, "Salut.")]))
    run(path.read_bytes().replace(f"{stand_in}/".encode(), f"{name}/".encode()))
    assert stored("session", "text") == [("C1", "Salut.")]
