import json

import pytest

MEMORIES = [
    {
        "id": "b2",
        "memory": "Lives in Paris",
        "hash": "0f",
        "user_id": "ana",
        "agent_id": "planner",
        "metadata": {"from": "app"},
        "created_at": "2024-01-05T09:00:00-08:00",
        "updated_at": "2024-07-20T01:30:36.275141-07:00",
    },
    {"id": "a1", "memory": "Is allergic to nuts", "user_id": "ben", "metadata": None},
    {"id": "c3", "memory": "Prefers short answers", "agent_id": "planner"},
]


@pytest.mark.parametrize("document", [MEMORIES, {"results": MEMORIES, "relations": []}])
def test_memories_become_memos_private_to_their_person(run, api, document):
    printed = run(json.dumps(document, indent=2))
    assert "item 3: It has no user_id" in printed.err
    (memo,) = api.memos("ana")
    assert (memo["id"], memo["text"], memo["source"]) == ("b2", "Lives in Paris", "import")
    assert (memo["audience"], memo["held_from"]) == (["ana"], "2024-07-20T08:30:36.275141Z")
    assert memo["metadata"] == {"agent_id": "planner", "from": "app"}
    assert api.texts() == []


def test_a_second_run_neither_reinforces_nor_undeletes(run, api):
    text = json.dumps({"results": [*MEMORIES[:2], {"memory": "Has a cat"}]})
    assert "Would add 3 memos" in run(text, "--person", "ana", "--dry-run").out
    assert "Added 3 memos" in run(text, "--person", "ana").out
    api.delete("/people/ben/")
    assert "Added nothing. Already imported: 3." in run(text, "--person", "ana").out
    assert [memo["reinforcement_count"] for memo in api.memos("ana")] == [1, 1]
    api.get("/people/ben/", expect=404)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"memory": "Has a cat", "userId": "ben", "createdAt": "2024-01-05"}]),
        "Memory,User ID,Created At,Updated At\nHas a cat,ben,2024-01-05,NULL\n",
    ],
)
def test_a_memory_keeps_its_owner_however_the_fields_are_spelled(run, api, content):
    run(content, "--person", "ana")
    assert [memo["held_from"] for memo in api.memos("ben")] == ["2024-01-05T00:00:00Z"]
    assert api.memos("ana") == []


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("next_page", [None, "https://example.com/?page=2"])
def test_one_page_of_several_is_pointed_out(run, indent, next_page):
    page = json.dumps({"count": 200, "results": MEMORIES[:1], "next": next_page}, indent=indent)
    assert ("only one page" in run(page, "--dry-run").out) == bool(next_page)


def test_a_memory_expires_after_its_last_day(run, api):
    run([MEMORIES[0] | {"expiration_date": "2099-01-31"}])
    assert [memo["expires_at"] for memo in api.memos("ana")] == ["2099-02-01T00:00:00Z"]
