from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from playbooks.bullets import Action, Bullet, Condition, Selector
from playbooks.learning.curate import Delta, Operation, diff, merge


def favour(kind, *emotions, **fields):
    fields = {"learned": True, **fields}
    return Bullet(Action.FAVOUR, Condition(emotions=emotions), Selector(kinds=(kind,)), **fields)


def add(bullets, bullet, cap=10):
    return merge(bullets, Delta(Operation.ADD, bullet), cap)


def test_a_bullet_that_is_already_covered_is_not_added():
    playbook = (favour("goal", id="a"),)
    assert add(playbook, favour("goal", "joy")) == playbook


def test_a_wider_bullet_takes_over_the_id_and_counts_of_the_one_it_covers():
    narrow = favour("goal", "joy", id="a", helpful=7)
    assert add([narrow], favour("goal")) == (favour("goal", id="a", helpful=7),)


def test_a_written_bullet_is_never_removed_changed_or_absorbed():
    written = favour("goal", "joy", id="a", learned=False)
    for operation in (Operation.REMOVE, Operation.UPDATE):
        assert merge([written], Delta(operation, favour("event", id="a")), 10) == (written,)
    assert written in add([written], favour("goal"))


def test_at_the_cap_only_a_bullet_that_has_not_helped_makes_room():
    good, poor = favour("goal", id="a", helpful=3), favour("note", id="b", harmful=1)
    assert [b.memos.kinds for b in add([good, poor], favour("event"), 2)] == [("goal",), ("event",)]
    assert add([good], favour("event"), 1) == (good,)


def test_new_counts_are_no_change():
    before = favour("goal", id="a")
    assert diff([before], [replace(before, helpful=9)]) == []


BULLETS = st.builds(
    lambda kind, emotions, helpful: favour(kind, *sorted(emotions), helpful=helpful),
    st.sampled_from(["goal", "note", "event"]),
    st.sets(st.sampled_from(["joy", "fear", "calm"])),
    st.integers(0, 1),
)


@given(st.lists(st.tuples(st.sampled_from(Operation), BULLETS, st.integers(0, 9)), max_size=30))
def test_no_run_of_deltas_overfills_a_playbook_or_repeats_a_bullet(steps):
    bullets = ()
    for operation, bullet, place in steps:
        if operation == Operation.ADD:
            bullets = add(bullets, bullet, cap=4)
        elif bullets:
            target = replace(bullet, id=bullets[place % len(bullets)].id)
            bullets = merge(bullets, Delta(operation, target), 4)
        assert len({b.rule for b in bullets}) == len({b.id for b in bullets}) == len(bullets) <= 4
