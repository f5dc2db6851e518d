import pytest

from conversations.models import Message, Person, Session

GOOD = {"id": "m1", "person": "ana", "text": "Hello."}


def post(api, *messages, session="s1", expect=202):
    return api.post("/messages/", {"session": session, "messages": messages}, expect)


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"txt": "a"}, "txt"),
        ({"text": " \n"}, "text"),
        ({"text": 7}, "text"),
        ({"content": "twice"}, "text"),
        ({"at": "yesterday"}, "at"),
        ({"at": "0001-01-01T00:00:00+05:00"}, "at"),
        ({"role": "robot"}, "role"),
        ({"id": "a/b"}, "id"),
        ({"emotion": {"intensity": 11}}, "emotion.intensity"),
        ({"metadata": []}, "metadata"),
    ],
)
def test_a_bad_message_is_named_and_nothing_of_its_request_is_stored(api, bad, field):
    error = post(api, GOOD, GOOD | {"id": "m2"} | bad, expect=400)["error"]

    assert error["field"] == f"messages[1].{field}"
    assert not any(model.objects.exists() for model in (Message, Person, Session))


def test_a_message_reads_back_as_it_was_sent(api):
    emotion = {"primary": "sadness", "intensity": "high"}
    post(
        api,
        {
            "id": "m1",
            "person": "ana",
            "content": " a\0b ",
            "emotion": emotion,
            "metadata": {"k\0": "v"},
        },
    )

    message = api.get("/sessions/s1/messages/m1/")
    assert (message["text"], message["metadata"]) == (" a b ", {"k ": "v"})
    assert message["emotion"] == {"primary": "sadness", "intensity": 7}


def test_sending_it_again_changes_nothing_and_other_content_is_a_409(api):
    assert post(api, GOOD, GOOD) == {"messages": [{"id": "m1"}] * 2}
    api.patch("/sessions/s1/messages/m1/", {"text": "Edited."})

    post(api, GOOD)
    post(api, GOOD | {"text": "Other."}, expect=409)
    post(api, GOOD | {"at": "2020-01-01T00:00Z"}, expect=409)

    assert Message.objects.get().text == "Edited."


@pytest.mark.parametrize("path", ["/sessions/s1/messages/m1/", "/sessions/s1/", "/people/ana/"])
def test_a_deleted_message_stays_deleted_when_a_client_retries(api, path):
    post(api, GOOD)
    api.delete(path)
    people = Person.objects.count()

    post(api, GOOD)

    assert (Message.objects.count(), Person.objects.count()) == (0, people)


def test_an_unknown_session_is_created_only_for_one_person(api):
    error = post(api, GOOD, GOOD | {"id": "m2", "person": "ben"}, expect=400)["error"]
    assert error["field"] == "session"

    post(api, GOOD, {"role": "assistant", "text": "Hi."})
    assert api.get("/sessions/s1/")["people"] == ["ana"]


def test_someone_outside_the_session_is_refused_except_in_a_channel(api):
    api.session("s1", "ben")
    api.session("general", kind="channel")

    post(api, GOOD, expect=409)
    post(api, GOOD, session="general")


def test_a_message_with_no_session_can_be_attached_and_stays_private(api):
    api.session("room", "ana", "ben")
    post(api, GOOD, GOOD | {"person": "ben"}, session=None)

    moved = api.patch("/people/ana/messages/m1/", {"session": "room"})
    post(api, GOOD, session=None)

    assert (moved["session"], moved["audience"]) == ("room", ["ana"])
    assert api.get("/people/ana/messages/")["results"] == []
    assert len(api.get("/people/ben/messages/")["results"]) == 1
