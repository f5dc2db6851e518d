import pytest

from context.turn.intent import Signs, decide_intent
from tests.context.scenes import OLYA, ahead, chat, context, note, staged, store, texts

PLAIN = "Here is what is on my mind."


def intent(answer):
    return answer["intent"]["name"], answer["intent"]["depth"]


@pytest.mark.parametrize(
    ("stage", "turn", "intensity", "text", "name", "depth"),
    [
        (3, 2, 9, "We agreed on this.", "avoid_recall", "none"),
        (3, 2, 2, "We agreed, but I want to die.", "avoid_recall", "none"),
        (3, 2, 8, "We agreed on this.", "emotional_validation", "minimal"),
        (0, 2, 7, "We agreed on this.", "recall_commitment", "full"),
        (1, 2, 2, "You said it would pass.", "recall_commitment", "full"),
        (2, 2, 2, "Last time it helped.", "recall_commitment", "full"),
        (None, 2, 2, "We decided against it.", "recall_commitment", "full"),
        (None, 1, 2, "Remember when it snowed?", "recall_commitment", "full"),
        (0, 5, 2, PLAIN, "stage_enforcement", "minimal"),
        (2, 2, 2, "Can we skip to the solutions?", "stage_enforcement", "minimal"),
        (None, 2, 2, "Can we skip to the solutions?", "general", "full"),
        (1, 3, 2, PLAIN, "emotional_validation", "minimal"),
        (1, 4, 5, PLAIN, "emotional_validation", "light"),
        (1, 4, 6, PLAIN, "emotional_validation", "minimal"),
        (2, 1, 2, PLAIN, "recall_commitment", "light"),
        (3, 2, 2, PLAIN, "recall_commitment", "full"),
        (4, 2, 2, PLAIN, "recall_commitment", "full"),
        (None, 1, 2, PLAIN, "offer_continuity", "full"),
        (None, 2, 2, PLAIN, "general", "full"),
    ],
)
def test_the_first_matching_rule_decides(api, stage, turn, intensity, text, name, depth):
    session = staged(api, stage, turn)
    answer = context(api, text, session=session, emotion={"intensity": intensity})
    assert intent(answer) == (name, depth)


def test_a_staged_session_after_earlier_ones_opens_by_offering_continuity(api):
    api.store("ana", "Hello.", session=staged(api, 4, id="earlier"))
    session = staged(api, 3)
    assert intent(context(api, PLAIN, session=session)) == ("offer_continuity", "light")
    chat(api, session, 1)
    assert intent(context(api, PLAIN, session=session)) == ("recall_commitment", "full")


@pytest.mark.parametrize("text", ["I fell, help", "I CANT BREATHE", "I can’t breathe", "我想死了"])
def test_distress_is_heard_however_it_is_typed(text):
    assert decide_intent(Signs(text)).name == "avoid_recall"


@pytest.mark.parametrize("text", ["I fell asleep", "This commute is killing me", "Help me plan"])
def test_everyday_words_are_not_distress(text):
    assert decide_intent(Signs(text)).name == "general"


@pytest.mark.parametrize(("intensity", "recalled"), [(9, []), (8, ["s1"]), (2, ["s0", "s1"])])
def test_depth_decides_which_sessions_are_recalled(api, intensity, recalled):
    store(api, "s0", [OLYA])
    api.store("ana", "My sister keeps asking where we should live.", session="s1")
    chat(api, "s1", 20)
    api.settle()
    answer = context(
        api, "Where does my sister live?", session="s1", emotion={"intensity": intensity}
    )
    assert sorted(hit["session"] for hit in answer["recalled"]) == recalled
    assert (OLYA in texts(answer["memos"])) == (intensity == 2)


def test_what_always_goes_in_survives_distress_low_trust_and_an_avoided_topic(api):
    wishes = {"topics_to_avoid": ["medication", "blood", "names", "phone calls"]}
    api.patch("/people/ana/", {"trust_level": "low", "preferences": wishes})
    note(api, "Call me Nana.", "instruction")
    note(api, "No phone calls after nine.", "boundary")
    note(api, "I take warfarin, a blood thinner.", fact_type="health", pinned=True)
    note(api, "Take the heart pill.", "open_loop", loop_type="medication", due_at=ahead(hours=1))
    note(api, "I fell on the stairs last year.", "event")

    answer = context(api, "I fell, help")

    assert intent(answer) == ("avoid_recall", "none")
    assert texts(answer["memos"]) == ["I take warfarin, a blood thinner."]
    assert texts(answer["open_loops"]) == ["Take the heart pill."]
    assert set(texts(answer["instructions"])) == {"Call me Nana.", "No phone calls after nine."}
    for words in ("warfarin", "heart pill", "Nana", "after nine"):
        assert words in answer["block"]
