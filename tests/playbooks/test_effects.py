from hypothesis import given
from hypothesis import strategies as st

from playbooks.bullets import (
    Action,
    Bullet,
    Condition,
    Exploration,
    MemoFeatures,
    Playbook,
    Selector,
    Situation,
)
from playbooks.effects import PlacementReason, apply

SAD = Situation(emotion="sadness", mode="support")
THANKS = Bullet(
    Action.FAVOUR,
    Condition(emotions=("sadness",), modes=("support",)),
    Selector(kinds=("gratitude",), max_age_days=7),
    id="thanks",
)
EVENTS = [MemoFeatures(n, "event") for n in range(10)]
GRATITUDE = [MemoFeatures(n, "gratitude") for n in range(10, 20)]


def effects_of(*bullets, situation=SAD, exploration=None):
    return apply(Playbook(1, bullets, exploration), situation)


def ids(placements):
    return [placement.id for placement in placements]


def test_with_no_playbook_the_default_order_stands():
    assert ids(effects_of().arrange(EVENTS, GRATITUDE, 3)) == [0, 1, 2]


def test_a_bullet_fires_only_when_its_whole_condition_holds():
    assert effects_of(THANKS).applied == ["thanks"]
    assert effects_of(THANKS, situation=Situation("Sad", "support")).applied == ["thanks"]
    assert effects_of(THANKS, situation=Situation("sadness", "coach")).applied == []


def test_stage_0_is_a_stage():
    bullet = Bullet(Action.DEMOTE, Condition(stages=(0,)), Selector(kinds=("event",)), id="b")
    assert effects_of(bullet, situation=Situation(stage=0)).applied == ["b"]
    assert effects_of(bullet, situation=Situation()).applied == []


def test_a_topic_that_capture_does_not_know_is_found_as_a_whole_word():
    bullet = Bullet(Action.FAVOUR, Condition(topics=("bee", "蜜蜂")), THANKS.memos, id="b")
    texts = ["My Bees swarmed.", "我的蜜蜂飞走了", "I have been out."]
    fired = [effects_of(bullet, situation=Situation(text=text)).applied for text in texts]
    assert fired == [["b"], ["b"], []]


def test_favoured_memos_lead_but_leave_room_for_what_the_message_calls_for():
    old = MemoFeatures(99, "gratitude", age_days=8)
    placed = effects_of(THANKS).arrange(EVENTS, [old, *GRATITUDE], 8)
    assert ids(placed) == [10, 11, 12, 13, 14, 0, 1, 2]


def test_admitting_only_ever_lowers_the_relevance_needed():
    effects = effects_of(Bullet(Action.ADMIT, memos=THANKS.memos, min_relevance=0.3))
    assert effects.min_relevance(GRATITUDE[0], 0.5) == 0.3
    assert effects.min_relevance(GRATITUDE[0], 0.2) == 0.2
    assert effects.min_relevance(EVENTS[0], 0.5) == 0.5


def test_rules_win_over_strategies():
    demote = Bullet(Action.DEMOTE, memos=Selector(ids=(10,)))
    exclude = Bullet(Action.EXCLUDE, memos=Selector(ids=(11,)))
    placed = effects_of(THANKS, demote, exclude).arrange([*GRATITUDE[:3], EVENTS[0]], [], 10)
    assert ids(placed) == [12, 0, 10]


def test_probes_reach_a_rare_sort_and_leave_the_best_two_alone():
    goal = MemoFeatures(50, "goal")
    placed = effects_of(exploration=Exploration()).arrange(EVENTS, [*GRATITUDE, goal], 10)
    assert ids(placed)[:2] == [0, 1]
    assert 50 in [placement.id for placement in placed if placement.reason == PlacementReason.PROBE]


def test_once_a_setting_works_only_the_last_place_is_a_probe():
    effects = effects_of(exploration=Exploration(settled=(SAD.setting,)))
    reasons = [placement.reason for placement in effects.arrange(EVENTS, GRATITUDE, 10)]
    assert reasons == [PlacementReason.RELEVANT] * 9 + [PlacementReason.PROBE]


def test_a_strategy_that_another_crowds_out_still_gets_a_probe():
    better = Bullet(Action.FAVOUR, memos=Selector(kinds=("event",)), helpful=9)
    effects = effects_of(THANKS, better, exploration=Exploration(settled=(SAD.setting,)))
    last = effects.arrange(EVENTS, GRATITUDE, 10)[-1]
    assert last.reason == PlacementReason.PROBE
    assert last.id in [memo.id for memo in GRATITUDE]


@given(st.permutations(EVENTS + GRATITUDE), st.integers(0, 20), st.integers(0, 25), st.integers())
def test_only_offered_memos_are_placed_and_each_once(memos, split, limit, seed):
    exclude = Bullet(Action.EXCLUDE, memos=Selector(ids=(0, 10)))
    effects = effects_of(THANKS, exclude, exploration=Exploration(seed))
    placed = ids(effects.arrange(memos[:split], memos[split:], limit))
    assert len(set(placed)) == len(placed) <= limit
    assert set(placed) <= set(range(20)) - {0, 10}
