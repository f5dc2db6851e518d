"""Who spoke, and to whom, as databases, data frames and chat libraries write it."""

import json

import pytest


@pytest.mark.parametrize("missing", ["NULL", "\\N", "NA", "NaN", "None", "#N/A"])
def test_a_missing_session_does_not_put_strangers_in_one_chat(run, stored, missing):
    rows = (f"{missing},{person},{missing},{missing},{missing}\n" for person in ("ana", "ben"))
    run("session,person,text,at,metadata\n" + "".join(rows))
    assert stored("session", "readers", "text") == [
        (None, ["ana"], missing),
        (None, ["ben"], missing),
    ]


@pytest.mark.parametrize("as_array", [False, True])
def test_nan_in_json_is_a_missing_value(run, stored, as_array):
    rows = [{"session": float("nan"), "person": name, "text": "Hi"} for name in ("ana", "ben")]
    run(json.dumps(rows) if as_array else rows)
    assert stored("session", "readers") == [(None, ["ana"]), (None, ["ben"])]


def test_a_data_frames_numbers_and_objects_are_read_as_they_were_meant(run, stored):
    run(
        "session,person,text,people,metadata\n"
        """1.0,7.0,2.0,"['7', '8']","{'seen': True}"\n"""
        """2,7,Hi,"{7,9}",\n"""
    )
    assert stored("session", "person", "text", "readers", "metadata") == [
        ("1", "7", "2.0", ["7", "8"], {"seen": True}),
        ("2", "7", "Hi", ["7", "9"], {}),
    ]


def test_ids_that_a_spreadsheet_rounded_are_not_taken_for_one_person(run, stored):
    printed = run("user_id,text\n1.23457E+17,Mine\n1.23457E+17,His\n12,1E+3\n")
    assert stored("text") == ["1E+3"]
    assert "line 2: user_id: A spreadsheet rounded it to 1.23457E+17" in printed.err


@pytest.mark.parametrize(
    ("header", "hers", "its"),
    [
        ("person,type", "ana,human", ",ai"),
        ("person,is_bot", "ana,FALSE", "ana,TRUE"),
        ("name,isUser", "ana,1", "Mira,0"),
        ("user", "ana", "Assistant"),
        ("person,role", "ana,user", "bot,assistant"),
    ],
)
def test_the_assistant_is_not_taken_for_a_person(run, stored, header, hers, its):
    run(f"session,text,{header}\ns1,Hi,{hers}\ns1,I live in the cloud.,{its}\n")
    assert stored("role", "readers") == [("user", ["ana"]), ("assistant", ["ana"])]


def test_a_person_is_not_taken_for_the_assistant(run, stored):
    run("person,role,type,text\nAi,,message,Hi\nbot,user,ai,Hi\n")
    assert stored("role", "person") == [("user", "Ai"), ("user", "bot")]


@pytest.mark.parametrize(
    ("sender", "role", "taken"), [("Ai", "user", "a person"), ("AI", "assistant", "the assistant")]
)
def test_a_sender_who_may_be_either_is_told_by_case_and_noted(run, stored, sender, role, taken):
    printed = run(f"session,sender,text\ns1,Ken,Hi\ns1,{sender},Hello\n")
    assert stored("role") == ["user", role]
    assert f"'{sender}' was taken to be {taken}" in printed.out
