"""A memo is never shown without what may have changed it."""

import pytest

from conversations.models import Message
from memory.history import Cause
from memory.lifecycle import supersede
from memory.models import LaterLink, Memo
from tests.context.scenes import OFF_TOPIC, ago, context, note, texts

TABLETS = "I take ramipril and metformin."
STOPPED = "ive stopped the second one since the funeral"


def row(memo):
    return Memo.objects.get(external_id=memo["id"])


@pytest.fixture
def linked(api):
    memo = note(api, TABLETS, at=ago(days=30), audience=["ana", "ben"], pinned=True)
    api.store("ana", STOPPED, at=ago(days=2))
    LaterLink.objects.create(
        memo=row(memo), message=Message.objects.get(), text=STOPPED, confidence=0.5
    )


def test_later_words_stand_beside_the_memo_for_those_who_may_read_them(api, linked):
    [line] = [line for line in context(api, OFF_TOPIC)["block"].splitlines() if TABLETS in line]
    assert f'may have changed: later said "{STOPPED}" ({ago(days=2)[:10]})' in line
    assert "stopped" not in str(context(api, OFF_TOPIC, person="ben"))
    assert "stopped" not in str(context(api, OFF_TOPIC, at=ago(days=10)))


@pytest.mark.parametrize(
    "profile", [{"preferences": {"topics_to_avoid": ["death"]}}, {"cross_session_recall": False}]
)
def test_words_that_may_not_be_quoted_leave_only_a_doubt(api, linked, profile):
    api.patch("/people/ana/", profile)
    answer = context(api, OFF_TOPIC)
    assert "may have changed" in answer["block"].partition(TABLETS)[2].splitlines()[0]
    assert "funeral" not in str(answer)


def test_rambling_later_words_are_cut_to_their_part_about_the_memo(api, linked):
    rambling = "The bus was late again and it rained all the way there. " * 6
    LaterLink.objects.update(text=f"{rambling}The doctor took me off the metformin.")

    [line] = [line for line in context(api, OFF_TOPIC)["block"].splitlines() if TABLETS in line]

    assert "… The doctor took me off the metformin." in line
    assert rambling not in line


def test_a_match_with_a_superseded_memo_brings_the_end_of_its_chain(api):
    chain = ["I drive a Corolla.", "Went for the blue one.", "Swapped it, got a Leaf."]
    old, middle, new = (row(note(api, text, "note")) for text in chain)
    for ended, successor in ((old, middle), (middle, new)):
        supersede(ended, by=successor, at=successor.held_from, cause=Cause("It was sold."))
    assert texts(context(api, "Do I still drive the Corolla?")["memos"]) == chain[-1:]
