import json
import zipfile

import pytest
from django.core.management import CommandError

ROOT = "00000000-0000-4000-8000-000000000000"


def message(id, parent, sender, minute, *blocks):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {
        "uuid": id,
        "parent_message_uuid": parent,
        "sender": sender,
        "created_at": f"2026-03-14T09:{minute:02}:00.000000Z",
        "text": "".join(block.get("text") or block.get("thinking", "") for block in content),
        "content": content,
    }


THINKING = {"type": "thinking", "thinking": "She may be lonely."}
TOOL = {"type": "tool_result", "content": [{"type": "text", "text": "Paris is a city."}]}
MESSAGES = [
    message("draft", ROOT, "human", 1, "I live in Pariss."),
    message("dropped", "draft", "assistant", 2, "Where is that?"),
    message("edit", ROOT, "human", 3, "I live in Paris."),
    message("answer", "edit", "assistant", 4, THINKING, "Let me look.", TOOL, "Lovely."),
]
CONVERSATION = {"uuid": "c1", "name": "A trip", "account": {"uuid": "a"}, "chat_messages": MESSAGES}
SHOWN = ["I live in Paris.", "Let me look.\n\nLovely."]


def test_the_newest_branch_is_imported_as_it_was_shown(run, stored, api, tmp_path):
    empty = CONVERSATION | {"uuid": "c2", "chat_messages": []}
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("users.json", '[{"uuid": "a", "full_name": "Ana"}]')
        archive.writestr("conversations.json", json.dumps([CONVERSATION, empty]))

    assert "Skipped: 0" in run(path, "--person", "ana").out
    assert stored("session", "id", "role", "text", "readers") == [
        ("c1", "edit", "user", SHOWN[0], ["ana"]),
        ("c1", "answer", "assistant", SHOWN[1], ["ana"]),
    ]
    assert api.get("/sessions/c1/")["metadata"] == {"title": "A trip"}
    assert "Added nothing" in run(path, "--person", "ana").out


def test_one_conversation_that_names_its_last_message_is_read_up_to_it(run, stored):
    kept = CONVERSATION | {"current_leaf_message_uuid": "dropped"}
    run(json.dumps(kept, indent=2), "--person", "ana")
    assert stored("id") == ["draft", "dropped"]


def test_an_older_export_with_no_parents_or_blocks_is_read_in_order(run, stored):
    older = [{name: m[name] for name in ("uuid", "sender", "text")} for m in MESSAGES[:3]]
    run([CONVERSATION | {"chat_messages": older}], "--person", "ana")
    assert stored("text") == [m["text"] for m in older]


def test_a_broken_conversation_is_skipped(run, stored):
    broken = CONVERSATION | {"uuid": "c2", "chat_messages": [MESSAGES[0], 3]}
    printed = run(json.dumps([broken, CONVERSATION]), "--person", "ana")
    assert "item 1: It is not shaped like a Claude conversation" in printed.err
    assert stored("text") == SHOWN


def test_it_must_be_said_whose_export_it_is(run):
    with pytest.raises(CommandError, match=r"Claude export.*--person"):
        run([CONVERSATION])
