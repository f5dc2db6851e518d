import pytest

from tests.context.scenes import chat, context, staged, store

DISHES = ["Were the dishes done?", "Why are the dishes still there?", "Whose dishes are these?"]


def style(api, session, text, **fields):
    return context(api, text, session=session, **fields)["surfacing"]["style"]


@pytest.mark.parametrize(
    ("stage", "evidence", "insights", "asks", "expected"),
    [
        (0, 3, True, True, "silent"),
        (1, 3, True, True, "silent"),
        (2, 1, True, False, "silent"),
        (2, 2, False, False, "tentative"),
        (2, 1, True, True, "tentative"),
        (3, 2, True, False, "silent"),
        (3, 3, True, False, "explicit"),
        (3, 3, False, True, "silent"),
        (4, 3, True, False, "explicit"),
        (4, 1, True, True, "explicit"),
        (None, 3, True, False, "explicit"),
    ],
)
def test_the_stage_the_evidence_and_the_switch_decide(
    api, stage, evidence, insights, asks, expected
):
    api.patch("/people/ana/", {"pattern_insights": insights})
    store(api, "earlier", DISHES[:evidence])
    text = "Last time: the dishes. Any pattern?" if asks else "Last time: the dishes."
    answer = context(api, text, session=staged(api, stage, turn=5))
    assert (answer["surfacing"]["evidence"], answer["surfacing"]["style"]) == (evidence, expected)


def test_after_surfacing_it_stays_silent_for_five_turns(api):
    store(api, "earlier", DISHES)
    session = staged(api, 2, turn=2)
    styles = []
    for _ in range(7):
        styles.append(style(api, session, "The dishes."))
        chat(api, session, 1)
    assert styles == ["tentative", *["silent"] * 5, "tentative"]


def test_one_partners_cooldown_is_not_the_others(api):
    store(api, "ana's", DISHES)
    store(api, "ben's", DISHES, person="ben")
    session = staged(api, 2)
    assert style(api, session, "The dishes.") == "tentative"
    assert style(api, session, "The dishes.", person="ben") == "tentative"


def test_the_prompt_says_how_a_pattern_may_be_mentioned(api):
    store(api, "earlier", DISHES)
    session = staged(api, 2, turn=2)
    assert "wonder about it aloud" in context(api, "The dishes.", session=session)["block"]
    assert "Do not point out patterns" in context(api, "The dishes.", session=session)["block"]
