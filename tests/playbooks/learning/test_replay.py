from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playbooks.bullets import Action, Bullet, MemoFeatures, Selector, Situation
from playbooks.learning.evidence import Episode, Evidence, Rated
from playbooks.learning.replay import Replay

GOALS = Bullet(Action.FAVOUR, memos=Selector(kinds=("goal",)))


def episode(scores, goals):
    kinds = ["goal" if n < goals else "event" for n in range(len(scores))]
    rated = (Rated(MemoFeatures(n, kinds[n]), score) for n, score in enumerate(scores))
    return Episode(Situation(), tuple(rated))


@given(st.lists(st.integers(-1, 1), min_size=4, max_size=8), st.integers(1, 3))
def test_the_chance_is_that_of_counting_every_permutation(scores, goals):
    totals = [sum(chosen) for chosen in combinations(scores, goals)]
    expected = sum(total >= sum(scores[:goals]) for total in totals) / len(totals)
    replay = Replay(Evidence([episode(scores, goals)]), [])
    assert replay.chance(GOALS, [0]) == pytest.approx(expected)


def test_good_days_that_happened_to_show_more_goals_say_nothing_about_goals():
    days = [episode([1] * 5, goals=4), episode([-1] * 5, goals=1)] * 20
    assert Replay(Evidence(days), []).telling(GOALS) == []


def test_what_the_playbook_already_does_earns_a_candidate_nothing():
    evidence = Evidence([episode([1, 1, -1, -1], goals=2)] * 10)
    assert Replay(evidence, []).chance(GOALS, range(10)) < 1e-7
    assert Replay(evidence, [GOALS]).chance(GOALS, range(10)) == pytest.approx(1)
