from io import StringIO

import pytest
from django.core.management import call_command

from core import errors
from core.models import Job
from memory import services
from memory.models import Conflict, Memo

PARIS = {"person": "ana", "text": "I live in Paris."}


def test_a_write_needs_a_person_or_an_audience(api):
    assert api.post("/memos/", {"text": "Hello."}, 400)["error"]["field"] == "person"


def test_a_field_that_does_not_suit_the_kind_is_refused(api):
    error = api.post("/memos/", PARIS | {"kind": "note", "state": "done"}, 400)["error"]

    assert error["field"] == "state"


def test_a_write_with_an_id_can_be_retried(api):
    api.post("/memos/", PARIS | {"id": "home"}, 201)

    assert api.post("/memos/", PARIS | {"id": "home"}, 200)["action"] == "skip"
    assert api.get("/memos/home/")["reinforcement_count"] == 1
    api.post("/memos/", PARIS | {"id": "home", "text": "I like tea."}, 409)


def test_a_retry_brings_back_neither_a_deleted_memo_nor_an_erased_person(api):
    api.post("/memos/", PARIS | {"id": "home"})
    api.delete("/people/ana/")

    assert api.post("/memos/", PARIS | {"id": "home"})["memo"] is None
    api.get("/people/ana/", 404)


def test_a_memo_is_seen_only_by_its_audience_and_workspace(api, outsider):
    id = api.post("/memos/", PARIS | {"metadata": {"person": "ben"}})["memo"]["id"]

    assert api.memos("ben") == api.memos() == outsider.memos("ana") == []
    api.get(f"/memos/{id}/", 404, person="ben")
    outsider.get(f"/memos/{id}/", 404)


def test_a_shared_memo_comes_without_its_sources_or_history(api):
    api.say("ana", "I'm allergic to penicillin.")
    path = f"/memos/{api.memos('ana')[0]['id']}/"

    api.patch(path, {"audience": ["ana", "eva"]})

    assert api.get(path, person="eva")["sources"] == []
    assert api.get(f"{path}history/", person="eva")["results"] == []
    assert api.get(path, person="ana")["sources"]
    api.patch(path, {"audience": ["ana"]})
    assert api.memos("eva") == []


def test_a_private_statement_flags_a_shared_memo_instead_of_changing_it(api):
    id = api.remember("ana", "I take 5 mg of warfarin daily.")["memo"]["id"]
    api.patch(f"/memos/{id}/", {"audience": ["ana", "eva"]})

    api.remember("ana", "I take 10 mg of warfarin daily.")

    assert api.texts("eva") == ["I take 5 mg of warfarin daily."]
    assert Conflict.objects.count() == 1


def test_an_edit_keeps_the_old_wording_and_later_statements_meet_the_new(api):
    id = api.remember("ana", "I like tea.")["memo"]["id"]

    api.patch(f"/memos/{id}/", {"text": "I live in Berlin."})

    assert api.get(f"/memos/{id}/history/")["results"][-1]["old_text"] == "I like tea."
    assert api.post("/memos/", PARIS)["target"] == id


def test_listing_takes_the_same_queries_for_any_number_of_memos(api, django_assert_num_queries):
    for text in ("I like tea.", "I play the guitar.", "I have a dog named Max."):
        api.say("ana", text)

    with django_assert_num_queries(5):
        assert len(api.memos("ana")) == 3


def test_backfill_captures_what_the_queue_lost(api):
    api.store("ana", "I'm allergic to penicillin.")
    Job.objects.all().delete()

    call_command("backfill_memos", stdout=(out := StringIO()))

    assert out.getvalue() == "ours: read 1 messages, made 1 memos.\n"


@pytest.mark.parametrize(
    ("keep", "left"), [("older", ["Lyon"]), ("newer", ["Paris"]), ("both", ["Lyon", "Paris"])]
)
def test_an_operator_resolves_a_conflict_with_their_own_edit(api, keep, left):
    before = api.remember("ana", "I live in Berlin.")["memo"]["confidence"]
    older = services.update_memo(memo=Memo.objects.get(), text="I live in Lyon.", operator="op")
    api.post("/memos/", PARIS)
    assert api.memos("ana")[0]["confidence"] < before

    services.resolve_conflict(conflict=Conflict.objects.get(), keep=keep, operator="op")

    assert api.texts("ana") == [f"I live in {city}." for city in left]
    assert api.get(f"/memos/{older.external_id}/")["confidence"] == pytest.approx(before)


def test_an_undone_supersession_stays_undone(api):
    api.remember("ana", "I live in Berlin.")
    api.post("/memos/", PARIS)

    services.undo_supersession(memo=Memo.objects.get(status="superseded"), operator="op")
    api.post("/memos/", PARIS)

    assert len(api.memos("ana")) == 2


def test_a_merge_keeps_every_source_and_refuses_another_audience(api):
    api.say("ana", "I play the guitar.")
    api.say("ana", "I have a dog named Max.")
    api.remember("ana", "I like tea.", audience="workspace")
    keep, other, wide = Memo.objects.order_by("pk")

    with pytest.raises(errors.Clash, match="one audience"):
        services.merge_memos(keep=keep, others=[wide])
    services.merge_memos(keep=keep, others=[other])

    assert [len(memo["sources"]) for memo in api.memos("ana")] == [2, 0]
