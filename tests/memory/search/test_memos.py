import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from conversations.audiences import readers_named
from memory.models import Memo
from memory.search import Query, memo_relevance, search, stored_vectors

BERLIN, PARIS = "I live in Berlin.", "I live in Paris."


@pytest.fixture
def moved(api):
    api.say("ana", BERLIN, at="2023-01-01T00:00:00Z")
    api.say("ana", PARIS, "s2", at="2024-01-01T00:00:00Z")


def test_a_memos_exact_text_ranks_it_first(api, store, find):
    memo = api.remember("ana", "I like green tea.")["memo"]
    store("I like green tea.", "Do I like green tea? I like green tea a lot, as I said yesterday.")
    best = find("I like green tea.", types=["message", "memo"])[0]
    assert (best["type"], best["id"], best["kind"]) == ("memo", memo["id"], memo["kind"])


def test_a_message_is_ranked_by_the_fact_in_it_until_it_is_edited_out(api, find):
    chatter = "The train was late again and the coffee was cold. What a morning that was."
    api.say("ana", f"{chatter} I'm allergic to penicillin.", id="m1")
    assert find("Which drug am I allergic to?")[0]["explanation"]["statement"] > 0.3

    api.patch("/sessions/s1/messages/m1/", {"text": chatter})
    api.settle()
    assert "statement" not in find("Which drug am I allergic to?")[0]["explanation"]


def test_a_superseded_memo_appears_only_on_request(moved, found):
    assert found("Where do I live?", types="memo") == [PARIS]
    assert found("Where do I live?", types="memo", status="superseded") == [BERLIN]
    assert found("Where do I live?", types="memo", as_of="2023-06-01T00:00:00Z") == [BERLIN]


def test_a_message_whose_memo_was_superseded_is_outdated(moved, find):
    assert {h["text"]: h["outdated"] for h in find("live")} == {BERLIN: True, PARIS: False}
    assert [hit["outdated"] for hit in find("live", as_of="2023-06-01T00:00:00Z")] == [False]


def test_a_filter_on_memos_leaves_messages_out(api, store, found):
    store("I might walk later.")
    api.remember("ana", "I want to walk every day.", kind="goal")
    api.remember("ana", "I walk with a stick.", kind="fact", fact_type="health")
    both = {"types": ["message", "memo"]}
    assert found("walk", kind="goal", **both) == ["I want to walk every day."]
    assert found("walk", fact_type=["health"], **both) == ["I walk with a stick."]
    assert found("walk", state="done", **both) == []


def test_a_shared_memo_is_found_without_giving_away_its_session(api, found):
    api.say("ana", PARIS)
    api.patch("/people/eva/", {})
    path = f"/memos/{api.memos('ana')[0]['id']}/"
    api.patch(path, {"audience": ["ana", "eva"]})
    assert found("Paris", "eva", types=["memo", "message"]) == [PARIS]
    assert found("Paris", "eva", types="memo", in_sessions=["s1"]) == []
    assert found("Paris", types="memo", in_sessions=["s1"]) == [PARIS]
    api.patch(path, {"audience": ["ana"]})
    assert found("Paris", "eva", types="memo") == []


def test_each_type_can_have_a_limit_of_its_own(moved, workspace):
    hits = search(readers_named(workspace, ["ana"]), Query("live", 1, limit_per_type=True))
    assert sorted(type(hit.item).__name__ for hit in hits) == ["Memo", "Message"]


def test_a_memo_has_a_vector_before_its_job_has_run(api):
    api.post("/memos/", {"person": "ana", "text": "I have a greyhound."})
    memos = list(Memo.objects.all())
    early = stored_vectors(memos)
    api.settle()
    assert np.allclose(stored_vectors(memos), early, atol=1e-3)
    [[dog, tax]] = memo_relevance(memos, ["my dog", "tax returns"])
    assert dog > 0.5 > tax


def test_a_script_that_the_embedder_cannot_read_makes_no_memo_relevant(api):
    api.post("/memos/", {"person": "ana", "text": "我对花生过敏"})
    assert memo_relevance(list(Memo.objects.all()), ["股票跌了吗"]).tolist() == [[0]]


def test_a_search_makes_the_same_few_queries_however_much_there_is(api, moved, store, find):
    def queries():
        with CaptureQueriesContext(connection) as made:
            find("Where did Ana live in 2023?", types=["message", "memo"])
        return len(made)

    few = queries()
    for n in range(4):
        api.session(f"g{n}", "ana", f"friend{n}")
        store(*(f"I live near park {k}." for k in range(3)), session=f"g{n}")
    api.remember("ana", "I live with two cats.")
    assert queries() == few == 10
