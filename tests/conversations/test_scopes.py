import pytest

from tests.context.scenes import context, texts

NEW, OLD = "This project uses Python 3.12.", "This project uses Python 3.9."
VERSION = "Which version of Python does this project use?"


def found(api, query, **fields):
    return texts(api.post("/search/", {"person": "ana", "query": query, **fields})["results"])


def test_two_projects_facts_neither_replace_each_other_nor_share_a_prompt(api):
    api.remember("ana", NEW, scope="shop")
    assert api.remember("ana", OLD, scope="legacy")["action"] == "create_new"
    assert api.texts("ana") == [NEW, OLD]
    assert api.texts("ana", scope="shop") == found(api, VERSION, scope="shop") == [NEW]
    shop, both = context(api, VERSION, scope="shop")["block"], context(api, VERSION)["block"]
    assert NEW in shop
    assert "3.9" not in shop
    assert '"shop"' in both
    assert '"legacy"' in both


def test_what_is_said_takes_its_sessions_scope_and_changes_only_that(api):
    for scope in ("a", "b"):
        api.session(scope, "ana", scope=scope)
        api.say("ana", "I live in Berlin.", scope)
    api.say("ana", "I live in Paris.", "a")
    assert {(memo["scope"], memo["text"]) for memo in api.memos("ana")} == {
        ("a", "I live in Paris."),
        ("b", "I live in Berlin."),
    }
    assert found(api, "Where do I live?", session="b") == ["I live in Berlin."] * 2
    api.session("b2", "ana", scope="b")
    block = context(api, "Where do I live?", session="b2")["block"]
    assert "Berlin" in block
    assert "Paris" not in block
    assert "outdated" not in block


def test_instructions_bind_their_own_project_and_one_with_no_scope_binds_all(api):
    for scope, text in {"a": "Indent with tabs.", "b": "Use spaces.", None: "Be brief."}.items():
        api.remember("ana", text, kind="instruction", scope=scope)

    def obeyed(scope):
        return set(texts(context(api, "Indent this file.", scope=scope)["instructions"]))

    assert obeyed("a") == {"Indent with tabs.", "Be brief."}
    assert obeyed("b") == {"Use spaces.", "Be brief."}
    assert obeyed(None) == {"Be brief."}


def test_a_session_that_mixes_projects_shows_each_only_its_own(api):
    for number in range(12):
        api.store("ana", f"The kubernetes cluster needs upgrade number {number}.", scope="infra")
        api.store("ana", f"The checkout page needs button {number}.", scope="shop")
    api.settle()
    api.session("s2", "ana")
    for session in ("s1", "s2"):
        answer = context(api, "What did we discuss before?", session=session, scope="shop")
        assert "kubernetes" not in str(answer).lower()


def test_a_thread_keeps_the_scope_of_its_root(api):
    root = api.store("ana", "Hello.", scope="shop")
    assert api.thread("t1", "s1", root)["scope"] == "shop"
    assert api.get("/sessions/s1/")["scope"] is None


def test_a_message_sent_again_under_another_scope_is_a_conflict(api):
    api.store("ana", "Hello.", id="m1", scope="shop")
    api.store("ana", "Hello.", id="m1", scope="shop")
    api.store("ana", "Hello.", id="m1", scope="blog", expect=409)


def test_a_memo_moves_to_another_scope_or_to_none(api):
    id = api.remember("ana", NEW, scope="shop")["memo"]["id"]
    assert api.texts("ana", scope="blog") == []
    assert api.patch(f"/memos/{id}/", {"scope": None})["scope"] is None
    assert api.texts("ana", scope="blog") == [NEW]


@pytest.mark.parametrize("field", ["scope", "name"])
def test_an_agents_words_are_recalled_under_its_name(api, field):
    finding = "The checkout outage was caused by an expired certificate."
    api.say("ana", finding, role="assistant", **{field: "researcher"})
    block = context(api, "What caused the checkout outage?")["block"]
    assert 'the assistant "researcher"' in block
    assert "(you" not in block


def test_an_agents_conclusion_is_a_memo_under_its_name(api):
    finding = "The checkout outage was caused by an expired certificate."
    api.remember(None, finding, audience="workspace", scope="researcher")
    assert 'from "researcher"' in context(api, "What caused the checkout outage?")["block"]


def test_a_filter_finds_a_memo_by_the_metadata_of_each_source(api):
    text = "I am vegetarian."
    api.say("ana", text, metadata={"app": "chat"})
    api.remember("ana", text, metadata={"app": "diet"})
    id = api.remember("ana", text, metadata={"app": "travel"})["memo"]["id"]

    def apps(person):
        asked = {"person": person, "types": "memo"}
        names = ["chat", "diet", "travel", "bank"]
        return [app for app in names if found(api, text, metadata={"app": app}, **asked)]

    assert apps("ana") == ["chat", "diet", "travel"]
    api.patch(f"/memos/{id}/", {"audience": ["ana", "ben"]})
    api.settle()
    assert apps("ben") == ["travel"]
    api.patch(f"/memos/{id}/", {"metadata": {"app": "bank"}})
    assert apps("ana") == ["chat", "bank"]


def test_a_first_context_for_an_unknown_session_shows_the_request_to_send(api):
    error = api.post("/context/", {"person": "ana", "session": "new"}, expect=400)["error"]
    assert 'POST /sessions/ {"id": "new", "people": ["ana"]}' in error["message"]
    assert '"audience": ["ana"]' in error["message"]
