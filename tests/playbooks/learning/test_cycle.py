from dataclasses import replace
from statistics import fmean

import pytest

from benchmarks.playbooks import simulation as sim
from benchmarks.playbooks.simulation import CAP, Simulated
from playbooks.bullets import Action, Bullet, Condition, MemoFeatures, Selector, Situation
from playbooks.learning.curate import Delta, Operation
from playbooks.learning.cycle import Advice, run_cycle
from playbooks.learning.evidence import Episode, Rated

SAD, GLAD = Situation("sadness"), Situation("joy")
GOALS = Selector(kinds=("goal",))


def episode(situation, **scores):
    """Each keyword is a kind, with the scores of that kind's memos."""
    rated = [
        Rated(MemoFeatures(100 * len(kind) + n, kind), score)
        for kind, values in scores.items()
        for n, score in enumerate(values)
    ]
    return Episode(situation, tuple(rated))


def liking(situation, goals, turns):
    return [episode(situation, goal=[goals] * 4, event=[-1, -1, -1, 0])] * turns


def learned(episodes, bullets=()):
    outcome = run_cycle(bullets, episodes, CAP)
    return [(bullet.action, bullet.when, bullet.memos) for bullet in outcome.bullets]


@pytest.mark.parametrize(
    "traits",
    [
        {},
        {"conditions": sim.BY_BOTH[:3]},
        {"conditions": sim.BY_STAGE},
        {"conditions": sim.BY_SUBJECT},
        {"conditions": sim.BY_MODE, "selectors": sim.BY_TOPIC},
        {"rater": sim.marks_helpful_only},
    ],
)
def test_three_nights_find_what_people_want_even_if_the_defaults_never_show_it(traits):
    people = [Simulated(seed, **traits) for seed in range(4)]
    assert fmean(person.wanted_share() for person in people) < 0.3
    assert fmean(person.live(3).wanted_share() for person in people) >= 0.8


@pytest.mark.parametrize("rater", [sim.marks_at_random, sim.marks_rarely_at_random])
def test_random_feedback_teaches_nothing(rater):
    people = [Simulated(seed, rater=rater).live(3) for seed in range(10)]
    assert not any(person.playbook.bullets for person in people)


@pytest.mark.parametrize("seed", [1, 7, 14])
def test_when_a_taste_changes_nothing_of_the_old_bullet_is_left_in_five_nights(seed):
    person = Simulated(seed).live(4)
    when = person.conditions[0]
    old = person.tastes[when]
    assert person.favours(when, old)
    person.change_taste(when)
    assert not person.live(5).favours(when, old)


def test_a_hundred_nights_of_bad_advice_lose_nothing_and_add_no_clutter():
    person = Simulated(0, conditions=sim.BY_EMOTION[:2], limit=6).live(4)
    helpful = {bullet.id for bullet in person.playbook.bullets}
    assert len(helpful) == 2
    for _ in range(100):
        person.day(turns=4)
        person.episodes = person.episodes[-30:]
        junk = Bullet(Action.FAVOUR, memos=person.rng.choice(sim.BY_TOPIC), learned=True)
        deltas = [Delta(Operation.ADD, junk)]
        for bullet in person.playbook.bullets:
            deltas += [Delta(Operation.REMOVE, bullet)]
            deltas += [Delta(Operation.UPDATE, replace(junk, id=bullet.id))]
        person.night(Advice(tuple(deltas), unseen_from=15))
        bullets = person.playbook.bullets
        assert helpful <= {bullet.id for bullet in bullets}
        assert len({bullet.rule for bullet in bullets}) == len(bullets) <= 4


def test_a_pattern_is_claimed_only_for_the_mood_it_was_seen_in():
    assert learned(liking(SAD, 1, 10)) == [(Action.FAVOUR, Condition(("sadness",)), GOALS)]


def test_a_pattern_that_later_traces_do_not_confirm_stays_out():
    earlier = [episode(SAD, goal=[1] * 4, event=[0] * 4)] * 9
    later = [episode(SAD, goal=[1, 1, 1, 0], event=[1, 1, 1, 0])] * 9
    assert learned(earlier) != []
    assert learned(earlier + later) == []


def test_one_loved_memo_says_nothing_about_its_kind():
    assert learned([episode(SAD, goal=[1, 0], event=[0] * 6)] * 40) == []


def test_a_disliked_kind_is_demoted():
    episodes = [episode(SAD, goal=[-1, -1, 0], event=[0], fact_=[0], ev=[0], e=[0])] * 12
    episodes += [episode(SAD, goal=[0, -1, -1], event=[0], fact_=[0], ev=[0], e=[0])] * 12
    assert (Action.DEMOTE, Condition(("sadness",)), GOALS) in learned(episodes)


def test_a_bullet_that_fails_in_one_mood_is_kept_for_the_other():
    wide = Bullet(Action.FAVOUR, memos=GOALS, id="wide", learned=True)
    episodes = (liking(SAD, 1, 1) + liking(GLAD, -1, 1)) * 10
    (bullet,) = run_cycle([wide], episodes, CAP).bullets
    assert (bullet.id, bullet.when) == ("wide", Condition(("sadness",)))


def test_someone_who_likes_everything_keeps_their_bullet():
    bullet = Bullet(Action.FAVOUR, memos=GOALS, id="a", learned=True)
    assert len(learned([episode(SAD, goal=[1] * 4, event=[1] * 4)] * 30, [bullet])) == 1


@pytest.mark.parametrize("beside", [[], [0], [1, 1, 0, 1]])
def test_three_harmful_marks_in_a_row_make_a_mistake_and_two_do_not(beside):
    turn = episode(SAD, event=[-1, *beside])
    assert learned([turn] * 2) == []
    assert learned([turn] * 3) == [(Action.CORRECT, Condition(("sadness",)), Selector(ids=(500,)))]


def test_a_mistake_is_kept_to_the_situation_that_it_does_harm_in():
    episodes = [episode(SAD, event=[-1, 0, 0]), episode(GLAD, event=[1, 0, 0])] * 5
    assert [when for _, when, _ in learned(episodes)] == [Condition(("sadness",))]


def test_harmful_marks_from_someone_who_dislikes_most_things_single_out_no_memo():
    assert learned([episode(SAD, event=[-1, -1, -1, -1, 1])] * 6) == []
