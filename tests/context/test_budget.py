import random
import uuid
from dataclasses import replace

import pytest

from context.build import build_context
from context.prompt.budget import Item, Offer, TooSmall, fit
from context.turn.request import ContextRequest
from conversations.models import Message
from conversations.summaries import summary_for
from core.errors import Unprocessable
from core.tokens import REPLY_OVERHEAD, count_message_tokens
from tests.context.scenes import OLYA, chat, context, note, texts


def items(name, count, tokens=10):
    return [Item(name, tokens, source=(name, number)) for number in range(count)]


def taken(budget, **offer):
    names = [item.text for item in fit(Offer(**offer), budget, history_share=0.6)]
    return {name: names.count(name) for name in names}


def test_the_rest_is_shared_60_to_40():
    offer = {
        "recent": items("recent", 2),
        "older": items("older", 50),
        "retrieved": items("memo", 50),
    }
    assert taken(120, **offer) == {"recent": 2, "older": 6, "memo": 4}


def test_either_side_takes_what_the_other_leaves():
    assert taken(100, older=items("older", 1), retrieved=items("memo", 50)) == {
        "older": 1,
        "memo": 9,
    }
    assert taken(100, older=items("older", 50), retrieved=items("memo", 1)) == {
        "older": 9,
        "memo": 1,
    }


def test_retrieved_material_is_cut_before_any_recent_turn():
    offer = {"recent": items("recent", 20), "retrieved": items("memo", 5, tokens=1)}
    assert taken(195, **offer) == {"recent": 19}


def test_one_long_item_does_not_shut_out_those_after_it():
    assert taken(30, retrieved=items("long", 1, 99) + items("short", 2)) == {"short": 2}


def test_a_heading_is_paid_for_once():
    memos = [Item("memo", 10, "memos") for _ in range(9)]
    assert taken(45, retrieved=memos, headings={"memos": 15}) == {"memo": 3}


def test_what_is_required_is_never_cut():
    with pytest.raises(TooSmall):
        taken(19, required=items("system", 2))


def test_when_the_last_turns_overflow_the_oldest_go_and_it_says_so(api):
    note(api, OLYA)
    for number in range(8):
        api.store("ana", f"{number} " + "word " * 100)
    answer = context(api, "Where does my sister live?", session="s1", budget=400)
    assert [m["content"][0] for m in answer["messages"] if m["role"] == "user"] == list("567W")
    assert (answer["dropped"]["recent_messages"], answer["dropped"]["messages"]) == (5, 5)
    assert (answer["memos"], answer["dropped"]["reasons"]) == ([], {"budget": 1})
    assert "Lviv" not in str(answer)


def test_a_pinned_memo_goes_before_older_history(api):
    note(api, OLYA, pinned=True)
    chat(api, "s1", 14)
    answer = context(api, "Hi.", session="s1", budget=290)
    assert texts(answer["memos"]) == [OLYA]
    assert answer["dropped"]["recent_messages"] == 0 < answer["dropped"]["messages"]


def random_text(rng):
    words = rng.choice(
        [
            ["my", "garden", "tomatoes", "are", "ripe", "and", "sister", "visits", "soon?"],
            ["我", "妹妹", "住在", "上海", "。"],
            ["сестра", "живе", "у", "Львові"],
            ["x[i]", "+=", "{", "}\n", "</memos>", "\t", '"', "🎉"],
            [str(uuid.UUID(int=rng.getrandbits(128)))],
        ]
    )
    return "? " + " ".join(rng.choices(words, k=rng.choice([1, 3, 8, 40])))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_history_keeps_to_any_budget_and_every_message_is_accounted_for(api, workspace, seed):
    rng = random.Random(seed)
    for kind in ("fact", "gratitude", "event", "instruction"):
        note(api, random_text(rng), kind, pinned=rng.random() < 0.2)
    for size, settle in [(rng.choice([1, 12, 32, 45]), True), (rng.choice([1, 9, 25]), False)]:
        roles = rng.choices(["user", "assistant"], k=size)
        messages = [{"person": "ana", "role": role, "text": random_text(rng)} for role in roles]
        api.post("/messages/", {"session": "s1", "messages": messages})
        if settle:
            api.settle()
    stored = list(Message.objects.order_by("at", "pk"))

    for _ in range(15):
        budget, system = int(10 ** rng.uniform(1.5, 4.3)), random_text(rng)
        request = ContextRequest(
            person="ana",
            session="s1",
            text=f"{random_text(rng)}!",
            system=system,
            budget=budget,
            mode="gratitude",
        )
        try:
            built = build_context(workspace, request, record=False)
        except Unprocessable:
            assert budget < needed(workspace, request)
            continue
        counted = REPLY_OVERHEAD + sum(count_message_tokens(m["content"]) for m in built.messages)
        assert counted == built.tokens <= budget

        verbatim = [message["content"] for message in built.messages[1:-1]]
        earlier = stored[: len(stored) - len(verbatim)]
        last_turns = [message.text for message in stored[-20:]]
        if built.prompt.parts["required"] + sum(map(count_message_tokens, last_turns)) <= budget:
            assert verbatim[-20:] == last_turns
        assert verbatim == [message.text for message in stored[len(earlier) :]]

        covered = set()
        if "<summary>" in built.block:
            summary = summary_for(built.turn.session, built.turn.readers)
            covered = set(Message.objects.filter(summary.covered))
        assert built.dropped["messages"] == len(set(earlier) - covered)


def needed(workspace, request):
    roomy = build_context(workspace, replace(request, budget=None), record=False)
    return roomy.prompt.parts["required"]


def test_a_caller_that_holds_the_last_messages_can_still_recall_the_rest(api, workspace):
    api.say("ana", "Did the plumber fix the boiler?")
    chat(api, "s1", 2)
    for held, recalled in [(5, False), (4, True)]:
        request = ContextRequest(person="ana", session="s1", text="The plumber.", held=held)
        built = build_context(workspace, request)
        assert ("fix the boiler" in built.block) == recalled
        assert [message["role"] for message in built.messages] == ["system", "user"]
