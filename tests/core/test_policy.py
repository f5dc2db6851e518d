from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.models import RequestCount, Workspace
from core.policy.context import LEAST_BUDGET
from core.policy.overrides import declared, limits_of
from core.services import InvalidPolicy, change_policy
from memory.models import Memo

FIELDS = dict(declared())
RANGES = {path: limits_of(field) for path, field in FIELDS.items() if field.annotation is not bool}
LOWEST = {path: least for path, (least, _) in RANGES.items()}
HIGHEST = {path: most for path, (_, most) in RANGES.items()} | {"context.reserved_tokens": 0}


def values(path):
    """Mostly the ends of the range, which is where things break."""
    if path not in RANGES:
        return st.booleans()
    between = st.integers if FIELDS[path].annotation is int else st.floats
    return st.sampled_from([*RANGES[path], None]) | between(*RANGES[path])


def policy_command(*changes):
    call_command("policy", "ours", *changes, stdout=StringIO())
    return Workspace.objects.get().policy


def test_every_field_has_help_and_every_number_a_range_that_holds_its_default():
    for path, field in FIELDS.items():
        assert field.description, path
    for path, (least, most) in RANGES.items():
        assert least <= FIELDS[path].default <= most, path


def test_no_accepted_policy_makes_an_ordinary_request_fail(api):
    api.say("ana", "My dentist appointment is tomorrow at 3pm.", emotion={"primary": "fear"})
    api.say("ana", "I live in Berlin.", session="s0")
    turn = {"person": "ana", "session": "s1", "text": "Do you remember where I live?"}
    requests = [
        lambda: api.say("ana", "I moved to Paris.", metadata={"app": "web"}),
        lambda: api.remember("ana", "I keep bees."),
        lambda: api.post("/search/", {"person": "ana", "query": "where do I live"}),
        lambda: api.post("/context/", turn),
        lambda: api.memos("ana"),
    ]

    # An index cannot be built while the test's own transaction has checks pending.
    connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")

    @settings(max_examples=12)
    @given(st.fixed_dictionaries({path: values(path) for path in FIELDS}))
    @example(LOWEST)
    @example(HIGHEST)
    def try_policy(changes):
        start = transaction.savepoint()
        try:
            change_policy(workspace=api.workspace, changes=changes)
        except InvalidPolicy as invalid:
            refused = set(invalid.problems)
        else:
            refused = None
            for request in requests:
                RequestCount.objects.all().delete()  # They come a minute apart.
                request()
        finally:
            transaction.savepoint_rollback(start)
        assert refused in (None, {"context.input_limit", "context.reserved_tokens"})

    try_policy()


def test_the_command_names_every_problem_and_stores_nothing(workspace):
    with pytest.raises(CommandError, match=r"llm\.tries.*context\.due_within_hours"):
        policy_command("context.due_within_hours=99999999", "llm.tries=0", "memos.candidates=3")
    with pytest.raises(CommandError, match=r"input limit \(4,096\) must exceed"):
        policy_command("context.input_limit=4096")

    assert Workspace.objects.get().policy_overrides == {}
    both = policy_command("context.input_limit=4096", "context.reserved_tokens=500")
    assert both.context.budget_for(None) == 3596


def test_the_command_sets_a_weight_alone_or_all_of_them(workspace):
    policy_command('search.weights={"words": 1, "date": 1}')

    assert policy_command("search.weights.words=3").search.weights.date == 1
    assert policy_command('search.weights={"words": 5}').search.weights.date == 4.5
    assert policy_command("search.weights=").search.weights.words == 2


def test_a_policy_stored_when_the_ranges_were_wider_still_opens(api):
    context = {"due_within_hours": 99999999, "input_limit": 4096, "budget": 1, "max_memos": 3}
    Workspace.objects.update(policy_overrides={"context": context})

    api.post("/context/", {"person": "ana", "text": "Hello"})

    policy = policy_command("llm.tries=2").context
    assert (policy.due_within_hours, policy.input_limit) == (365 * 24, 150_000)
    assert (policy.budget, policy.max_memos) == (LEAST_BUDGET, 3)


def test_a_new_decay_rate_reaches_the_memos_that_exist(api):
    long_ago = (timezone.now() - timedelta(days=300)).isoformat()
    api.remember("ana", "I have a red bicycle.", fact_type="hobby", at=long_ago)
    before = Memo.objects.get().strength

    policy_command("memos.fact_decay_rate=0.1")
    api.settle()

    memo = Memo.objects.get()
    assert memo.decay_rate == 0.1
    assert memo.strength < before
