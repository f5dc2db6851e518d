import pytest

from memory.models import Memo
from tests.context.scenes import CALM, OFF_TOPIC, SAD, ago, ahead, context, note, store, texts

GOAL = "I want to walk five kilometres without stopping."
DONE = "I want to sort the attic."
PROGRESS = "I finally managed to climb the hill."
THANKS = "I am grateful for my neighbour's soup."
OLD_THANKS = "I am grateful for the snow."
GOOD_MOMENT = "We had a lovely picnic by the river."
DULL_EVENT = "The boiler was serviced."
HOBBY = "I collect stamps."
GARDEN = "My garden has three apple trees."
ERRAND = "Return the library books."


@pytest.fixture
def life(api):
    note(api, GOAL, "goal")
    api.patch(f"/memos/{note(api, DONE, 'goal')['id']}/", {"state": "done"})
    note(api, THANKS, "gratitude", at=ago(days=2))
    note(api, OLD_THANKS, "gratitude", at=ago(days=200))
    for text in (PROGRESS, GOOD_MOMENT, DULL_EVENT):
        note(api, text, "event", at=ago(days=3))
    note(api, HOBBY, fact_type="hobby")
    note(api, GARDEN, fact_type="other")
    note(api, ERRAND, "open_loop", loop_type="reminder")


def shown(answer):
    return set(texts(answer["memos"] + answer["open_loops"] + answer["recalled"]))


def test_each_mode_favours_its_memos_whatever_the_words(api, life):
    favoured = {
        None: set(),
        "chat": set(),
        "coach": {GOAL, DONE, PROGRESS},
        "support": {THANKS, GOOD_MOMENT},
        "gratitude": {THANKS, OLD_THANKS},
        "reminder": {ERRAND},
        "game": {HOBBY},
    }
    assert {mode: shown(context(api, OFF_TOPIC, mode=mode)) for mode in favoured} == favoured
    assert shown(context(api, OFF_TOPIC, emotion=SAD)) == favoured["support"]
    api.patch("/people/ana/", {"preferences": {"favourite_topics": ["gardening"]}})
    assert shown(context(api, OFF_TOPIC, mode="game")) == {GARDEN}


def test_one_message_gives_two_contexts_when_sad_in_support_and_calm_in_coach(api, life):
    text = "I don't know what to do with myself."
    sad = context(api, text, mode="support", emotion=SAD)
    calm = context(api, text, mode="coach", emotion=CALM)
    assert (THANKS in sad["block"], GOAL in sad["block"]) == (True, False)
    assert (THANKS in calm["block"], GOAL in calm["block"]) == (False, True)
    assert THANKS in sad["briefs"]["coach"]
    assert GOAL in calm["briefs"]["planner"]


def test_sadness_leaves_out_painful_topics_and_their_messages(api):
    store(api, "s0", ["My husband Tom died in March.", "My husband Tom built our boat."])
    ask = "Tell me about my husband Tom."
    assert "died" in context(api, ask, emotion=CALM)["block"]
    sad = context(api, ask, emotion=SAD)
    assert "died" not in str(sad)
    assert "built our boat" in sad["block"]
    assert sad["dropped"]["reasons"]["painful"] >= 1


def test_low_trust_leaves_out_the_more_personal(api):
    store(api, "s0", ["I have asthma.", "My daughter Iris is a pilot."])
    assert "asthma" in context(api, "Do I have asthma?")["block"]
    api.patch("/people/ana/", {"trust_level": "low"})
    assert "asthma" not in context(api, "Do I have asthma?")["block"]
    assert "pilot" in context(api, "What does my daughter Iris do?")["block"]


def test_due_medications_and_then_appointments_come_first(api):
    note(api, "Buy stamps.", "open_loop", loop_type="reminder", priority="high")
    note(api, "See the dentist.", "open_loop", loop_type="appointment", due_at=ahead(hours=2))
    note(api, "Take the blue pill.", "open_loop", loop_type="medication", due_at=ahead(hours=5))
    note(
        api, "Flu jab.", "open_loop", loop_type="appointment", due_at=ahead(days=20), priority="low"
    )
    due = ["Take the blue pill.", "See the dentist."]
    assert texts(context(api, OFF_TOPIC)["open_loops"]) == due
    assert texts(context(api, OFF_TOPIC, mode="reminder")["open_loops"]) == [
        *due,
        "Buy stamps.",
        "Flu jab.",
    ]


def test_a_closed_loop_is_no_longer_due(api):
    pill = note(
        api, "Take the blue pill.", "open_loop", loop_type="medication", due_at=ago(hours=1)
    )
    api.patch(f"/memos/{pill['id']}/", {"state": "done"})
    assert context(api, OFF_TOPIC, mode="reminder")["open_loops"] == []


@pytest.mark.parametrize("better", [THANKS, OLD_THANKS])
@pytest.mark.parametrize("by", ["strength", "recency"])
def test_strength_and_recency_count(api, better, by):
    for text in (THANKS, OLD_THANKS):
        note(api, text, "gratitude")
    memos = Memo.objects.all()
    # At confidence 1 strength is capped, so only recency is left to differ.
    memos.update(confidence=1, importance=0.5)
    lesser = {"confidence": 0.1} if by == "strength" else {"last_reinforced_at": ago(days=60)}
    memos.exclude(text=better).update(**lesser)
    assert texts(context(api, mode="gratitude")["memos"])[0] == better


def test_with_no_text_memos_rank_by_recency(api):
    for days, text in [(9, HOBBY), (1, GARDEN), (4, DULL_EVENT)]:
        note(api, text, at=ago(days=days))
    answer = context(api, max_memos=2)
    assert texts(answer["memos"]) == [GARDEN, DULL_EVENT]
    assert [message["role"] for message in answer["messages"]] == ["system"]


def test_max_memos_cuts_the_list_but_never_a_pinned_memo(api, life):
    note(api, "I am allergic to penicillin.", pinned=True)
    answer = context(api, OFF_TOPIC, mode="coach", max_memos=2)
    assert (len(answer["memos"]), answer["dropped"]["reasons"]) == (2, {"over_limit": 2})
    assert texts(context(api, OFF_TOPIC, max_memos=0)["memos"]) == ["I am allergic to penicillin."]


def test_a_colleagues_goals_and_instructions_are_not_this_persons(api):
    note(api, GOAL, "goal", person="ben", audience="workspace")
    note(api, "Call me Captain.", "instruction", person="ben", audience="workspace")
    api.patch("/people/ana/", {})
    answer = context(api, "Hello, Captain.", mode="coach")
    assert answer["memos"] == answer["instructions"] == []


def test_a_carer_sees_the_medication_that_was_shared_with_her(api):
    note(api, "Take the blue pill.", "open_loop", loop_type="medication", audience=["ana", "eva"])
    answer = context(api, OFF_TOPIC, person="eva")
    assert texts(answer["open_loops"]) == ["Take the blue pill."]
    assert 'from "ana"' in answer["block"]


def test_a_loop_that_nobody_closed_stops_being_due_unless_it_is_a_medication(api):
    for text, type in [
        ("Blue pill.", "medication"),
        ("Dentist.", "appointment"),
        ("Bins.", "reminder"),
    ]:
        note(api, text, "open_loop", loop_type=type, due_at=ago(days=2))
    assert texts(context(api, OFF_TOPIC)["open_loops"]) == ["Blue pill.", "Bins."]
    assert texts(context(api, OFF_TOPIC, at=ahead(days=6))["open_loops"]) == ["Blue pill."]


@pytest.mark.parametrize(
    ("flood", "cut"),
    [
        ({"kind": "note", "pinned": True}, True),
        ({"kind": "open_loop", "loop_type": "reminder", "due_at": ago(minutes=5)}, True),
        ({"kind": "open_loop", "loop_type": "reminder", "due_at": ago(days=20)}, False),
    ],
    ids=["pinned", "due", "expired"],
)
def test_a_flood_of_other_memos_hides_no_due_medication_and_is_counted(api, flood, cut):
    fields = Memo.objects.values().get(external_id=note(api, ERRAND, **flood)["id"])
    Memo.objects.bulk_create(
        Memo(**fields | {"id": None, "external_id": f"copy-{number}"}) for number in range(319)
    )
    note(api, "Take insulin.", "open_loop", loop_type="medication", due_at=ago(days=30))
    answer = context(api, OFF_TOPIC, budget=1000)
    assert texts(answer["open_loops"])[0] == "Take insulin."
    others = len(answer["memos"] + answer["open_loops"]) - 1
    assert others + answer["dropped"]["memos"] == (320 if cut else 0)
