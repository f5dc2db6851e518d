from tests.context.scenes import OLYA, ago, context, note, store, texts

DEAL = "We agreed that Ben cooks on Sundays."


def test_without_cross_session_recall_only_this_session_is_remembered(api):
    store(api, "s0", [OLYA])
    store(api, "s1", ["My brother Ivan lives in Graz."])
    note(api, "Call me Nana.", "instruction")
    api.patch("/people/ana/", {"cross_session_recall": False})
    answer = context(api, "Last time I said where my sister and brother live.", session="s1")
    assert "Lviv" not in str(answer)
    assert texts(answer["memos"]) == ["My brother Ivan lives in Graz."]
    assert texts(answer["instructions"]) == ["Call me Nana."]
    assert context(api, "Where does my sister live?")["memos"] == []


def test_a_readers_switch_holds_when_another_speaks(api):
    for session in ("g0", "g1"):
        api.session(session, "ana", "ben")
    store(api, "g0", [OLYA], person="ben")
    ask = {"text": "Where does my sister live?", "person": "ben", "session": "g1"}
    assert "Lviv" in context(api, **ask)["block"]
    api.patch("/people/ana/", {"cross_session_recall": False})
    assert "Lviv" not in str(context(api, **ask))


def test_without_remember_agreements_neither_the_memo_nor_its_message_returns(api):
    store(api, "s0", [DEAL])
    assert DEAL in context(api, "But I thought we agreed who cooks?")["block"]
    api.patch("/people/ana/", {"remember_agreements": False})
    assert "Sundays" not in str(context(api, "But I thought we agreed who cooks?"))


def test_a_new_session_opens_with_earlier_themes_unless_continuity_is_off(api):
    lines = ["The allotment flooded.", "I dug a drain at the allotment.", "The allotment is dry."]
    store(api, "s0", lines, at=ago(days=9))
    api.session("s1", "ana")

    answer = context(api, "Hello!", session="s1")
    assert answer["intent"]["name"] == "offer_continuity"
    assert "allotment" in answer["prior_themes"]["themes"]
    assert answer["prior_themes"]["session_count"] == 1
    assert "1 earlier session (the latest: last week)" in answer["block"]

    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["allotments"]}})
    assert "allotment" not in context(api, "Hello!", session="s1")["prior_themes"]["themes"]

    api.patch("/people/ana/", {"session_continuity": False, "preferences": {"topics_to_avoid": []}})
    answer = context(api, "Hello!", session="s1")
    assert answer["intent"]["name"] == "general"
    assert "allotment" not in str(answer)
