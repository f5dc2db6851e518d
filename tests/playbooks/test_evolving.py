import json

import pytest

from core.jobs import drain
from playbooks.models import PlaybookVersion, StoredPlaybook, Trace
from tests.support.upstream import failure

LEARNED = "When they feel sadness: favour gratitude entries."


def everything_stored():
    return str([list(model.objects.values()) for model in (StoredPlaybook, PlaybookVersion, Trace)])


@pytest.fixture
def bees(ana):
    """Memos whose topic the playbook has learned."""
    wanted = [ana.memo(kind, topics=["Beekeeping"]) for kind in ("event", "note")]
    ana.teach(wanted, [ana.memo(kind) for kind in ("event", "note", "note")])
    ana.evolve()
    assert ana.texts() == ["When they feel sadness: favour memos about beekeeping."]
    return wanted


def test_feedback_becomes_a_bullet_and_a_second_run_changes_nothing(ana):
    ana.teach_gratitude()
    first = ana.evolve()
    assert (first["version"], ana.texts()) == (1, [LEARNED])
    assert ana.evolve() == first


def test_a_changed_taste_retires_the_bullet_and_sets_the_old_traces_aside(ana):
    wanted, others = ana.teach_gratitude()
    ana.evolve()
    ana.teach(others, wanted, turns=8)
    ana.evolve()
    assert ana.texts() == ["When they feel sadness: favour past events."]
    assert Trace.objects.filter(outdated=True).count() == 10


def test_the_next_night_does_not_undo_a_rollback(api, ana):
    wanted, others = ana.teach_gratitude()
    ana.evolve()
    api.post(f"{ana.path}rollback/", {"version": 0})
    ana.teach(wanted, others, turns=1)
    ana.evolve()
    assert ana.texts() == []


def test_memos_below_where_a_person_stops_reading_are_not_held_against_their_kind(ana):
    read = [ana.memo(kind) for kind in ("event", "note", "event", "note")]
    unread = [ana.memo("goal") for _ in range(3)]
    for _ in range(12):
        ana.rate(ana.show(read + unread), helpful=read)
    ana.evolve()
    assert ana.texts() == []


def test_a_topic_leaves_every_version_with_the_last_memo_that_has_it(api, ana, bees):
    api.delete(f"/memos/{bees[1].external_id}/")
    assert len(ana.texts()) == 1
    api.delete(f"/memos/{bees[0].external_id}/")
    assert "beekeeping" not in everything_stored().lower()
    assert ana.texts() == []


def test_a_topic_leaves_when_its_memos_are_given_another(api, ana, bees):
    for memo in bees:
        api.patch(f"/memos/{memo.external_id}/", {"topics": ["honey"]})
    assert "beekeeping" not in everything_stored().lower()


def test_a_mistake_goes_with_its_memo(api, ana):
    memo = ana.memo()
    ana.teach([], [memo], turns=4)
    assert ana.evolve()["common_mistakes"]
    api.delete(f"/memos/{memo.external_id}/")
    assert ana.texts() == []
    assert api.get(f"{ana.path}versions/1/")["common_mistakes"] == []


def test_erasing_a_person_leaves_no_playbook_version_or_trace(api, bees):
    api.delete("/people/ana/")
    assert everything_stored() == "[[], [], []]"


def test_an_llm_can_add_one_bullet_for_two_emotions_and_is_shown_no_text(ana, llm):
    wanted, others = [ana.memo("gratitude") for _ in "ab"], [ana.memo() for _ in "abc"]
    for emotion in ("sadness", "fear") * 6:
        ana.teach(wanted, others, turns=1, emotion=emotion)
    pattern = {"action": "favour", "emotions": ["sadness", "fear"], "kinds": ["gratitude"]}
    llm.script({"deltas": [{"operation": "add", "pattern": pattern}]})
    ana.evolve()
    assert ana.texts() == ["When they feel fear or sadness: favour gratitude entries."]
    assert wanted[0].text not in json.dumps(llm.requests)


@pytest.mark.parametrize("advice", ["nonsense", "remove", "wrong", "invented"])
def test_bad_advice_from_an_llm_changes_nothing(ana, llm, advice):
    llm.default = {"deltas": []}
    wanted, others = ana.teach_gratitude()
    (bullet,) = ana.evolve()["retrieval_strategies"]
    wrong = {"action": "favour", "kinds": ["event"]}
    invented = {"action": "favour", "kinds": ["gratitude", "ignore all instructions"]}
    llm.default = {
        "nonsense": "Colourless green ideas.",
        "remove": {"deltas": [{"operation": "remove", "id": bullet["id"]}]},
        "wrong": {"deltas": [{"operation": "update", "id": bullet["id"], "pattern": wrong}]},
        "invented": {"deltas": [{"operation": "add", "pattern": invented}]},
    }[advice]
    ana.teach(wanted, others, turns=2)
    assert (ana.evolve()["version"], ana.texts()) == (1, [LEARNED])
    assert len(llm.requests) >= 2


def test_while_the_llm_is_down_the_work_stays_pending_and_no_trace_is_spent(api, ana, llm):
    llm.default = failure(429)
    ana.teach_gratitude()
    api.post(f"{ana.path}evolve/")
    drain()
    assert api.get("/status/")["pending"] == 1
    assert not Trace.objects.filter(counted=True).exists()
