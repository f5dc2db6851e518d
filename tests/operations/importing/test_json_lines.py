from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from conversations import services, signals
from conversations.models import Message, Person, Session
from core.jobs import Priority
from core.models import Job, Workspace
from operations.importing import loading, report


def said(text, person="ana", session="s1", **fields):
    return {"session": session, "person": person, "text": text, **fields}


def test_a_line_is_a_message_as_the_api_takes_it(run, api):
    emotion = {"primary": "joy", "intensity": "high"}
    line = said("Hello", id="m1", at="2023-05-24T10:00:00+02:00", emotion=emotion)
    run([line | {"metadata": {"person": "ben"}, "reactions": {"+1": 2}}])
    message = api.get("/sessions/s1/messages/m1/")
    assert message["at"] == "2023-05-24T08:00:00Z"
    assert message["emotion"] == {"primary": "joy", "intensity": 7}
    assert (message["metadata"], message["reactions"]) == ({"person": "ben"}, {"+1": 2})
    assert message["audience"] == ["ana"]


def test_a_second_run_adds_nothing_and_repeated_lines_are_kept(run, stored):
    lines = [said("ok"), said("ok"), said("ok", session=None), said("ok", session="s2")]
    assert "4 messages" in run(lines).out
    assert "Added nothing. Already imported: 4." in run(lines).out
    assert stored("text") == ["ok"] * 4


def test_a_file_that_has_grown_at_either_end_adds_only_its_new_lines(run, stored):
    run([said("two")])
    run([said("one"), said("two"), said("two")])
    assert sorted(stored("text")) == ["one", "two", "two"]


def test_an_interrupted_import_resumes(run, stored, monkeypatch):
    def stop(messages, **_):
        if messages[0].text == "4":
            raise KeyboardInterrupt

    monkeypatch.setattr(loading, "BATCH_ROWS", 2)
    lines = [said(str(number)) for number in range(7)]
    signals.messages_stored.connect(stop)
    with pytest.raises(CommandError, match="again to resume"):
        run(lines)
    signals.messages_stored.disconnect(stop)
    assert stored("text") == list("0123")
    assert "Added 3 messages. Already imported: 4." in run(lines).out
    assert stored("text") == list("0123456")


def test_a_file_with_the_newest_first_is_stored_in_the_order_it_was_said(run):
    run([said("later", at="2024-01-02"), said("earlier", at="2024-01-01")])
    assert [message.text for message in Message.objects.order_by("pk")] == ["earlier", "later"]


@pytest.mark.parametrize("name", ["ours", "new"])
def test_a_dry_run_reports_and_stores_nothing(run, name):
    printed = run([said("a", id="1"), said("b", id="1"), said("")], "--dry-run", workspace=name)
    assert "Would add 1 session, 1 message. Already imported: 0. Skipped: 2." in printed.out
    assert not any(model.objects.exists() for model in (Message, Person, Session, Job))
    assert Workspace.objects.count() == 1


def test_each_skipped_row_is_reported_with_its_place_and_cause(run, stored):
    printed = run(
        '{"session": "s1", "person": "ana", "text": "cut sho\n'
        '{"session": "s1", "person": "ana", "text": "kept", "id": "m1"}\n'
        "\n"
        '{"session": "s1", "person": "ana", "text": " "}\n'
        '{"session": "s1", "person": "ana", "text": "x", "at": "soon"}\n'
        '{"session": "s1", "person": "ana", "text": "other", "id": "m1"}\n'
        '{"session": "a/b", "person": "ana", "text": "x"}\n'
        '{"text": "whose?"}\n'
        '{"person": "ana", "text": "x", "role": "narrator"}\n'
        '{"person": "ana", "text": "x", "metadata": {"n": NaN}}\n'
        "42\n" + "[" * 50_000
    )
    assert stored("text") == ["kept"]
    causes = {1: "Malformed JSON", 4: "text:", 5: "at: 'soon'", 6: "id:", 7: "session:"}
    causes |= {8: "person:", 9: "role:", 10: "metadata:", 11: "Expected an object", 12: "Malformed"}
    for line, cause in causes.items():
        assert f"Skipped line {line}: {cause}" in printed.err
    assert "Skipped: 10." in printed.out


def test_in_a_log_progress_and_skipped_rows_each_have_their_own_lines(run, monkeypatch):
    rows = [said(" "), said(" "), said("kept")]
    assert run(rows).err == "".join(
        f"Skipped line {line}: text: This field may not be blank.\n" for line in (1, 2)
    )
    monkeypatch.setattr(report, "LOG_PAUSE", 0)
    lines = run(rows).err.removesuffix("\n").split("\n")
    assert {line.split()[0] for line in lines} == {"Reading:", "Skipped", "Storing:"}
    assert all(line.isprintable() for line in lines)


def test_a_file_of_which_no_row_is_usable_fails(run):
    with pytest.raises(CommandError, match="No row could be imported"):
        run([{"text": "whose?"}])


@pytest.mark.parametrize("content", ["a,b", '{"text": "whose?"}', '{"format": "memotide"}'])
def test_a_refused_file_leaves_no_empty_workspace_behind(run, content):
    with pytest.raises(CommandError):
        run(content, workspace="new")
    assert not Workspace.objects.filter(name="new").exists()


def test_what_was_erased_stays_erased_when_the_file_is_imported_again(run, workspace, stored):
    lines = [said("mine"), said("yes", None, role="assistant"), said("his", "ben", "s2")]
    run(lines)
    services.erase_person(person=workspace.people.get(external_id="ana"))
    assert "Added nothing" in run(lines).out
    assert stored("text") == ["his"]
    assert [person.external_id for person in workspace.people.all()] == ["ben"]


def test_imported_work_waits_behind_live_work(run):
    priorities = []

    def record(priority, **_):
        priorities.append(priority)

    signals.messages_stored.connect(record)
    run([said("Hello")])
    assert priorities == [Priority.BULK]


def test_other_tools_names_for_fields_are_understood(run, stored):
    parts = [{"type": "text", "text": "Hi"}, {"type": "image_url"}]
    printed = run(
        [
            {"conversation_id": 7, "user_id": 12, "role": "Human", "content": parts, "ts": 1.7e9},
            {"conversation_id": 7, "sender": "bot", "message": "Hello", "ts": 1.7e12, "x": 1},
        ]
    )
    at = datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)
    assert stored("session", "person", "role", "text", "at") == [
        ("7", "12", "user", "Hi", at),
        ("7", "12", "assistant", "Hello", at),
    ]
    assert "'x' is not one that is read" in printed.out


def test_a_nul_does_not_join_words(run, stored):
    run([said("one\0two")])
    assert stored("text") == ["one two"]


def test_a_message_with_fields_named_as_other_formats_name_theirs_is_still_a_message(run, stored):
    run([said("one", results=[], mapping={}), {"person": "ana", "content": "two", "memory": "x"}])
    assert stored("text") == ["one", "two"]


def test_a_conversation_lends_its_messages_only_what_they_lack(run, stored):
    messages = [{"text": "one", "date": "2024-02-02"}, {"text": "two", "sender": "ben"}]
    run([{"id": 7, "name": "Trip", "user": "ana", "created": "2024-03-03", "messages": messages}])
    assert [(s, person, at.month) for s, person, at in stored("session", "person", "at")] == [
        ("7", "ana", 2),
        ("7", "ben", 3),
    ]
