from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Session
from playbooks.models import Trace
from playbooks.replies import is_correction, used_memos
from playbooks.selectors import PROBED_TURNS, active_playbook
from playbooks.services import evolve_playbook


def test_a_trace_keeps_none_of_the_persons_words(ana):
    memo = ana.memo(text="Zanzibar was lovely.", topics=["zanzibar"])
    ana.show([memo], text="Zanzibar!", topics=("zanzibar", "travel"), emotion="I miss Zanzibar")
    (row,) = Trace.objects.values()
    assert "zanzibar" not in str(row).lower()
    assert row["topics"] == ["travel"]


def test_feedback_sent_twice_counts_once_even_across_a_night(ana):
    memo, other = ana.memo("goal"), ana.memo()
    bullet = ana.write({"action": "favour", "memos": {"kinds": ["goal"]}})
    trace = ana.show([memo, other], applied=[bullet["id"]])
    for said in ({"helpful": [memo]}, {"helpful": [memo]}, {"rating": 1}):
        ana.rate(trace, **said)
        ana.rate(trace, **said)
        (counted,) = ana.evolve()["retrieval_strategies"]
        assert (counted["helpful"], counted["harmful"]) == (1, 0)


def test_a_later_mark_overrules_an_earlier_one_and_keeps_the_rating(ana):
    memo = ana.memo()
    trace = ana.show([memo])
    ana.rate(trace, rating=1, helpful=[memo])
    said = ana.rate(trace, harmful=[memo])
    assert said == {"rating": 1, "helpful": [], "harmful": [memo.external_id]}


def test_a_helpful_memo_stops_being_idle(ana):
    memo = ana.memo(last_reinforced_at=timezone.now() - timedelta(days=200))
    trace = ana.show([memo])
    ana.rate(trace, helpful=[memo])
    memo.refresh_from_db()
    assert memo.refreshed_at == trace.at


def test_feedback_that_makes_no_sense_is_refused(ana, outsider):
    shown, unshown = ana.memo(), ana.memo()
    trace = ana.show([shown])
    assert "not in this context" in ana.rate(trace, 400, helpful=[unshown])["error"]["message"]
    assert (
        "also marked" in ana.rate(trace, 400, helpful=[shown], harmful=[shown])["error"]["message"]
    )
    assert ana.rate(trace, 400, rating=5)["error"]["field"] == "rating"
    assert "at least one" in ana.rate(trace, 400)["error"]["message"]
    outsider.post(f"/context/{trace.external_id}/feedback/", {"rating": 1}, expect=404)


def test_probes_start_with_marks_and_stop_without_them(ana):
    memo = ana.memo()
    ana.rate(ana.show([memo]), rating=1)
    assert active_playbook(ana.person).exploration is None
    ana.rate(ana.show([memo]), helpful=[memo])
    assert active_playbook(ana.person).exploration
    for _ in range(PROBED_TURNS):
        ana.show([memo])
    assert active_playbook(ana.person).exploration is None


def test_a_reply_uses_a_memo_only_with_words_that_the_person_did_not_just_say():
    memos = {1: "My sister Olya lives in Lviv.", 2: "I grow tomatoes.", 3: "I play chess."}
    reply = "Have you called your sister Olya in Lviv? And yes, do play chess."
    assert used_memos(reply, "Shall I play chess?", memos) == [1]


@pytest.mark.parametrize(
    ("text", "corrects"),
    [("No, that’s wrong.", True), ("Don't bring that up again", True), ("No, thanks!", False)],
)
def test_a_correction_is_told_from_a_plain_no(text, corrects):
    assert is_correction(text) is corrects


def test_a_memo_whose_use_keeps_being_corrected_becomes_a_mistake(api, ana):
    dog, chess = ana.memo(text="Rex the beagle ran away."), ana.memo(text="I won at chess.")
    api.session("s1", "ana")
    for _ in range(3):
        ana.show([dog, chess], session=Session.objects.get())
        api.store("ana", "Hello.")
        api.store("ana", "Any news since Rex, your beagle, ran away?", role="assistant")
        api.store("ana", "Please don't bring that up.")
    evolve_playbook(person=ana.person)
    (mistake,) = ana.playbook()["common_mistakes"]
    assert mistake["memos"]["ids"] == [dog.external_id]
