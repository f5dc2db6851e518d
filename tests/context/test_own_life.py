"""Questions whose answer shares no word with them."""

import pytest

from tests.context.scenes import OFF_TOPIC, context, note, texts

JOB, ALLERGY = "I teach chemistry at a secondary school.", "I'm allergic to shellfish."


@pytest.fixture(autouse=True)
def life(api):
    for text in (JOB, ALLERGY, "I drive an old Renault.", "I get migraines.", "I play the cello."):
        note(api, text)


def test_a_question_about_their_own_life_gets_the_nearest_memos(api):
    assert JOB in texts(context(api, "What's my job?")["memos"])
    assert context(api, OFF_TOPIC)["memos"] == []


def test_asking_what_is_known_brings_their_facts_and_nobody_elses(api):
    note(api, "I keep bees.", person="ben", audience="workspace")
    assert len(context(api, "What do you know about me?")["memos"]) == 5


def test_asking_what_is_known_brings_the_overview_by_subject_less_what_is_vetoed(api):
    for n in range(12):
        note(api, f"Project {n} at work is due in week {n + 20}.")
    note(api, "Call the plumber.", "open_loop")
    note(api, "My divorce was hard.")
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["divorce"]}})
    answer = context(api, "what do you know about me")
    assert len(answer["memos"]) == 17
    assert texts(answer["open_loops"]) == ["Call the plumber."]
    assert "\nWork:\n" in answer["block"]
    assert "was hard" not in answer["block"]
    assert len(context(api, "what do you know about me", max_memos=3)["memos"]) == 3
    assert len(context(api, "I feel bad about myself")["memos"]) < 11


def test_asking_what_to_eat_brings_an_allergy(api):
    assert texts(context(api, "Suggest a dinner for tonight.")["memos"])[0] == ALLERGY


def test_briefs_say_whose_memo_it_is_unless_it_is_the_only_readers(api):
    note(api, "I keep bees.", person="ben", audience="workspace")
    for brief in context(api, "Who keeps bees?")["briefs"].values():
        assert 'from "ben": "I keep bees."' in brief
    assert "from" not in context(api, "Who plays the cello?")["briefs"]["planner"]
