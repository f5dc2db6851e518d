from datetime import timedelta

import pytest
from django.utils import timezone

from memory.models import Memo
from playbooks.bullets import Action, Bullet, Exploration, Playbook, Selector, Situation
from playbooks.effects import apply
from playbooks.selectors import features_of, wanted_memos


@pytest.mark.parametrize(
    "selector",
    [
        Selector(kinds=("gratitude",), max_age_days=7),
        Selector(fact_types=("family",)),
        Selector(topics=('the "old" days, mostly',)),
        Selector(topics=("київ",)),
    ],
)
def test_the_database_fetches_just_what_a_strategy_selects(ana, selector):
    now = timezone.now()
    memos = [
        ana.memo("gratitude", topics=['The "Old" Days, mostly']),
        ana.memo("gratitude", last_reinforced_at=now - timedelta(days=8)),
        ana.memo("fact", fact_type="family", topics=["Київ"]),
    ]
    effects = apply(Playbook(1, (Bullet(Action.FAVOUR, memos=selector),)), Situation())
    (expected,) = [memo for memo in memos if selector.matches(features_of(memo, now))]
    assert wanted_memos(Memo.objects.all(), effects, now) == [expected]


def test_probes_sample_each_sort_of_eligible_memo_in_one_query(ana, django_assert_num_queries):
    for kind in ["event"] * 9 + ["goal", "note"]:
        ana.memo(kind)
    effects = apply(Playbook(exploration=Exploration()), Situation())
    with django_assert_num_queries(1):
        memos = wanted_memos(Memo.objects.exclude(kind="note"), effects, timezone.now())
    assert [memo.kind for memo in memos] == ["event"] * 3 + ["goal"]


def test_a_reminder_that_is_done_is_fetched_by_no_strategy_or_probe(ana):
    waiting = ana.memo("open_loop", state="active")
    ana.memo("open_loop", state="done")
    bullet = Bullet(Action.FAVOUR, memos=Selector(kinds=("open_loop",)))
    effects = apply(Playbook(1, (bullet,), Exploration()), Situation())
    assert wanted_memos(Memo.objects.all(), effects, timezone.now()) == [waiting]


def test_an_empty_playbook_costs_no_query(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert (
            wanted_memos(Memo.objects.all(), apply(Playbook(), Situation()), timezone.now()) == []
        )
