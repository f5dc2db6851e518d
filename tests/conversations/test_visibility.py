import pytest

from conversations.audiences import Readers, readers_for
from core.errors import Clash, Invalid


def seen(api, session, person=None):
    page = api.get(f"/sessions/{session}/messages/", **({"person": person} if person else {}))
    return [message["text"] for message in page["results"]]


def test_a_chat_is_seen_by_those_in_it_at_the_time(api):
    api.session("s1", "ana", "eva")
    api.store("ana", "before", id="m1")
    api.put("/sessions/s1/people/ben/")
    api.delete("/sessions/s1/people/eva/")
    api.store("ana", "after")

    assert seen(api, "s1", "ana") == ["before", "after"]
    assert (seen(api, "s1", "ben"), seen(api, "s1", "eva")) == (["after"], ["before"])
    assert seen(api, "s1") == seen(api, "s1", "stranger") == []
    api.get("/sessions/s1/messages/m1/", 404, person="ben")


def test_a_channel_is_seen_by_the_whole_workspace_and_no_other(api, outsider):
    api.session("general", kind="channel")
    api.store("ana", "hello", "general")

    assert seen(api, "general") == seen(api, "general", "stranger") == ["hello"]
    outsider.get("/sessions/general/messages/", 404)


def test_partners_see_their_own_lane_and_what_is_shared(api):
    api.session("us", "ana", "ben", kind="partner")
    api.store("ana", "mine", "us")
    api.store("ana", "to ana", "us", role="assistant")
    api.store("ana", "ours", "us", shared=True)
    api.store(None, "to nobody", "us", role="assistant", expect=400)

    assert seen(api, "us", "ana") == ["mine", "to ana", "ours"]
    assert seen(api, "us", "ben") == ["ours"]


def test_a_thread_keeps_the_audience_of_its_root(api):
    api.session("us", "ana", "ben", kind="partner")
    api.store("ana", "mine", "us", id="m1")

    assert api.thread("t", "us", "m1")["people"] == ["ana"]
    api.put("/sessions/t/people/ben/", expect=409)
    api.store("ana", "reply", "t", shared=True)
    assert seen(api, "t", "ben") == []


def test_leaving_a_session_leaves_its_threads(api):
    api.session("s1", "ana", "ben")
    api.store("ana", "root", id="m1")
    api.thread("t", "s1", "m1")

    api.delete("/sessions/s1/people/ben/")
    api.store("ana", "reply", "t")

    assert seen(api, "t", "ben") == []


def test_someone_new_with_an_erased_persons_id_sees_nothing_of_theirs(api):
    api.session("s1", "ana", "ben")
    api.store("ben", "for the first ana")

    api.delete("/people/ana/")
    api.patch("/people/ana/", {})

    assert (seen(api, "s1", "ana"), seen(api, "s1", "ben")) == ([], ["for the first ana"])


def test_erasure_takes_the_replies_to_a_person_and_leaves_those_to_others(api):
    api.session("general", kind="channel")
    for person in ("ana", "ben"):
        api.store(person, f"{person} asks", "general")
        api.store(None, f"reply to {person}", "general", role="assistant")

    api.delete("/people/ana/")

    assert seen(api, "general") == ["ben asks", "reply to ben"]


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        ({}, "workspace"),
        ({"person": "ana"}, ["ana"]),
        ({"person": "ana", "session": "room"}, ["ana", "ben"]),
        ({"person": "ana", "session": "us"}, ["ana"]),
        ({"session": "us"}, ["ana", "ben"]),
        ({"person": "ana", "session": "general"}, "workspace"),
        ({"session": "new", "audience": ["eva"]}, ["eva"]),
    ],
)
def test_readers_default_to_those_who_will_see_the_reply(api, asked, label):
    api.session("room", "ana", "ben")
    api.session("us", "ana", "ben", kind="partner")
    api.session("general", kind="channel")

    assert readers_for(api.workspace, **asked).label == label


def test_readers_are_never_guessed(api):
    api.session("room", "ana")

    with pytest.raises(Invalid, match="audience"):
        readers_for(api.workspace, session="unknown", person="ana")
    with pytest.raises(Clash):
        readers_for(api.workspace, session="room", person="ben")
    with pytest.raises(ValueError, match="nobody"):
        Readers(api.workspace, frozenset())


def test_a_new_thread_on_an_old_message_leaves_out_whoever_has_left(api):
    api.session("s1", "ana", "ben")
    api.store("ana", "root", id="m1")
    api.delete("/sessions/s1/people/ben/")

    assert api.thread("t", "s1", "m1")["people"] == ["ana"]
    api.store("ana", "reply", "t")
    assert seen(api, "t", "ben") == []
