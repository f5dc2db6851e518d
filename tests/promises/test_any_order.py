"""A stateful property: whatever is done, in whatever order, the promises hold after each step.

Nobody reads words that they may not see, and nothing outdated or withdrawn is shown as current.
The walk is weighted towards what it last touched, which Hypothesis's state machines cannot be, and
without which a run short enough for CI finds nothing. `PROMISES_STEPS=20000` makes a long one.
"""

import os
from random import Random

import pytest

from core.services import set_policy
from tests.promises.facts import PEOPLE
from tests.promises.routes import ROUTES, check_tables
from tests.promises.steps import STEPS
from tests.promises.walk import Walk

LENGTH = 50
WALKS = int(os.environ.get("PROMISES_STEPS", 250)) // LENGTH


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
def test_the_promises_hold_after_every_step(api, upstream, seed):
    set_policy(
        workspace=api.workspace, overrides={"summaries": {"first_at": 4, "kept_verbatim": 1}}
    )
    walk = Walk(api, upstream, Random(seed))
    try:
        for _ in range(LENGTH):
            walk.take_a_step(STEPS)
            check_tables(walk)
            walk.random.choice(ROUTES)(walk, walk.random.choice(PEOPLE))
        for read in ROUTES:
            read(walk, walk.random.choice(PEOPLE))
    except Exception as error:
        error.add_note("\n".join([*walk.log, *map(str, walk.ledger.memos.values())]))
        raise
