import json
import zipfile

import pytest
from django.core.management import CommandError


def node(parent, role, *parts, at=None, type="text", **message):
    content = {"content_type": type, "parts": list(parts)}
    message = {"author": {"role": role}, "content": content, "create_time": at, **message}
    return {"parent": parent, "message": message}


HIDDEN = {"is_visually_hidden_from_conversation": True}
CONVERSATION = {
    "id": "c1",
    "title": "A trip",
    "create_time": 1_700_000_000.5,
    "current_node": "answer",
    "mapping": {
        "root": {"parent": None, "message": None},
        "rules": node("root", "user", "Be brief.", metadata=HIDDEN),
        "draft": node("rules", "user", "I live in Pariss.", at=1_700_000_010),
        "dropped": node("draft", "assistant", "Where is that?", at=1_700_000_011),
        "edit": node("rules", "user", {"asset_pointer": "x"}, "I live in Paris.", at=1_700_000_020),
        "call": node("edit", "assistant", "search('Paris')", recipient="browser"),
        "result": node("call", "tool", "Paris is a city."),
        "thought": node("result", "assistant", "Hmm.", type="thoughts"),
        "answer": node("thought", "assistant", "Lovely.\ue200cite\ue202a\ue201", at=1_700_000_019),
    },
}


def test_the_kept_branch_is_imported_as_it_was_shown(run, stored, api):
    run(json.dumps([CONVERSATION]), "--person", "ana")
    assert stored("session", "role", "text", "readers") == [
        ("c1", "user", "I live in Paris.", ["ana"]),
        ("c1", "assistant", "Lovely.", ["ana"]),
    ]
    assert stored("at")[0].timestamp() == 1_700_000_020
    assert api.get("/sessions/c1/")["metadata"] == {"title": "A trip"}


def test_a_zip_is_read_for_its_conversations_alone(run, stored, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("user.json", '{"id": "user-1"}')
        archive.writestr("conversations-000.json", json.dumps([CONVERSATION]))
        archive.writestr("conversations-001.json", json.dumps([CONVERSATION | {"id": "c2"}]))
    assert (
        "Added 2 sessions, 4 messages. Already imported: 0. Skipped: 0."
        in run(path, "--person", "ana").out
    )
    assert "Added nothing" in run(path, "--person", "ana").out


def test_a_broken_conversation_is_skipped(run, stored):
    printed = run(json.dumps([{"mapping": 3}, CONVERSATION]), "--person", "ana")
    assert "item 1: It is not shaped like a ChatGPT conversation" in printed.err
    assert len(stored("text")) == 2


def test_it_must_be_said_whose_export_it_is(run):
    with pytest.raises(CommandError, match="--person"):
        run(json.dumps([CONVERSATION]))


def test_names_and_links_in_a_reply_are_kept_as_words(run, stored):
    reply = (
        'Try \ue200entity\ue202["people","Tove Jansson",0]\ue201, then read '
        "\ue200url\ue202her letters\ue202https://example.com\ue201.\ue200cite\ue202turn0\ue201"
    )
    run([{"id": "c1", "mapping": {"a": node(None, "assistant", reply)}}], "--person", "ana")
    assert stored("text") == ["Try Tove Jansson, then read her letters."]


def test_what_chatgpt_was_told_not_to_remember_is_left_out(run, stored):
    private = CONVERSATION | {"id": "c2", "is_do_not_remember": True}
    assert "told not to remember" in run([CONVERSATION, private], "--person", "ana").out
    assert stored("session") == ["c1", "c1"]
