"""Why a memo was left out, and whether a replay is the turn that was traced."""

from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Message
from operations.templatetags.links import list_url, page_url
from playbooks.models import Trace
from tests.operations.admin.test_inspector import INSPECTOR
from tests.operations.admin.test_memos import write

BEES = "I keep bees."
TURN = {"person": "ana", "text": "How are my bees?"}


def traced(api, **changes):
    return Trace.objects.get(external_id=api.post("/context/", TURN | changes)["id"])


def why(staff, url, about=BEES, **data):
    answer = staff.client.post(url, {"about": about, **data}).context["result"]["answers"][0]
    return answer.used, " ".join(answer.reasons)


def again(staff, trace, **changes):
    """What the page's own form sends."""
    form = staff.client.get(page_url(trace)).context["form"]
    return {field.name: "" if field.value() is None else field.value() for field in form} | changes


def replayed(staff, trace, **changes):
    return staff.client.post(INSPECTOR, again(staff, trace, **changes)).context["result"]


@pytest.mark.parametrize(
    ("memo", "profile", "turn", "reason"),
    [
        ({}, {}, {"audience": ["ana", "ben"]}, "is ana, and the reply is read by ana, ben."),
        ({"scope": "farm"}, {}, {"scope": "work"}, "scope is “farm”, and the turn's is “work”"),
        ({"scope": "farm", "kind": "instruction"}, {}, {}, "the turn names none"),
        ({}, {"cross_session_recall": False}, {}, "switched off recall across sessions"),
        ({"kind": "agreement"}, {"remember_agreements": False}, {}, "remembering agreements"),
        ({"expires_at": "2099-01-01T00:00Z"}, {}, {"at": "2099-02-01T00:00Z"}, "expired on 1 Jan"),
        ({}, {}, {"emotion": {"primary": "dread", "intensity": 9}}, "depth is none"),
        ({}, {"preferences": {"topics_to_avoid": ["bees"]}}, {}, "a topic to avoid"),
        ({}, {}, {"max_memos": 0}, "puts it at 1 of 1"),
        ({"text": BEES + " They hum." * 40}, {}, {"budget": 60}, "Does not fit the budget"),
    ],
)
def test_a_trace_and_the_inspector_say_what_kept_a_memo_out(
    api, curator, memo, profile, turn, reason
):
    api.patch("/people/ben/", {})
    api.patch("/people/ana/", profile)
    write(api, **{"text": BEES} | memo)
    trace = traced(api, **turn)

    past = why(curator, page_url(trace))
    tried = why(curator, INSPECTOR, **again(curator, trace, text=TURN["text"]))

    assert past == tried
    assert (past[0], reason in past[1]) == (False, True), past


def test_a_trace_answers_for_its_own_time(api, curator):
    memo = write(api, BEES)
    api.patch(f"/memos/{memo.external_id}/", {"status": "archived"})
    api.patch("/people/ana/", {"cross_session_recall": False})
    url = page_url(traced(api))
    api.patch(f"/memos/{memo.external_id}/", {"status": "active"})
    api.patch("/people/ana/", {"cross_session_recall": True})
    later = write(api, "I sell honey.")

    assert why(curator, url, "beekeeping")[1].startswith("It was archived. Someone at this turn")
    assert why(curator, url, later.external_id) == (False, "It was made after this turn.")
    assert "recall across sessions off" in curator.read(url)
    assert why(curator, page_url(traced(api)))[0]


def test_a_memo_that_search_passed_over_has_an_answer_and_another_workspaces_has_none(
    api, outsider, curator
):
    write(api, BEES)
    outsider.remember("ana", "I fly a zeppelin.")
    trace = traced(api)
    Trace.objects.update(candidates=[])

    assert why(curator, page_url(trace))[1] == "Search ranked it too low for it to be considered."
    assert "I fly a" not in curator.submit(page_url(trace), about="zeppelin")
    del trace.details["setting"]
    trace.save(update_fields=["details"])
    assert "too old" in why(curator, page_url(trace))[1]
    assert "too old" in replayed(curator, trace)["differences"][0]


def test_a_replay_gives_the_prompt_of_its_time_and_names_what_differs(api, curator):
    def ago(days):
        return (timezone.now() - timedelta(days=days)).isoformat()

    bees = write(api, BEES, 30, audience=["ana", "ben"], scope="farm")
    write(api, "My bees stung my sister.", 30)
    api.session("s1", "ana", "ben")
    emotion = {"primary": "joy", "intensity": 4}
    turn = {"session": "s1", "audience": ["ana", "ben"], "scope": "farm", "emotion": emotion}
    first = api.post("/context/", TURN | turn | {"at": ago(14), "max_memos": 3})
    trace = Trace.objects.get()
    api.store("ana", TURN["text"], at=trace.at.isoformat())
    write(api, BEES, audience=["ana", "ben"], scope="farm")
    write(api, "My bees have swarmed.", audience=["ana", "ben"])
    api.post("/context/", TURN | turn | {"mode": "coach", "emotion": {"primary": "anger"}})

    same = replayed(curator, trace)
    api.patch("/people/ben/", {"remember_agreements": False})
    api.patch(f"/memos/{bees.external_id}/", {"status": "archived"})
    changed = replayed(curator, trace, intensity=5)

    assert same["messages"] == first["messages"]
    assert (same["differences"], same["changed"]) == ([], [])
    assert changed["differences"] == [
        "The intensity was 4, and is 5.",
        "The switch for agreements was on, and is off.",
    ]
    assert [(each.memo, each.reasons) for each in changed["changed"]] == [
        (bees, ["It is archived."])
    ]


def test_a_replay_says_when_it_lacks_the_message_and_leaves_out_later_turns(api, curator):
    api.say("ana", "Good morning!")
    trace = traced(api, session="s1")
    api.say("ana", "Is the zeppelin ready?")

    result = replayed(curator, trace, text=TURN["text"])

    assert "Type it in to replay" in curator.read(page_url(trace))
    assert result["differences"] == ["The message may differ, since a trace keeps no words."]
    assert "zeppelin" not in str(result["messages"])
    first = Message.objects.earliest("pk")
    assert "zeppelin" not in curator.read(INSPECTOR, message=first.pk)


def test_a_replay_of_a_chat_turn_has_the_memory_that_the_model_was_sent(api, curator, upstream):
    api.say("ana", "Is the zeppelin ready?")
    upstream.script("Not yet.")
    said = [{"role": "user", "content": "Any news of the zeppelin?"}]
    chat = {"model": "any", "user": "ana", "metadata": {"session": "s1"}, "messages": said}
    api.post("/chat/completions", chat)

    result = replayed(curator, Trace.objects.get())

    assert (result["messages"], result["differences"]) == (upstream.requests[0]["messages"], [])


def test_a_traces_page_adds_up_and_keeps_a_private_turns_budget_private(api, curator, discreet):
    write(api, BEES, pinned=True)
    write(api, "Please answer briefly.", kind="instruction")
    api.patch("/people/ana/", {"pattern_insights": True})
    trace = traced(api)
    traced(api)

    result = curator.client.get(page_url(trace)).context["result"]
    listed = curator.client.get(list_url(Trace), {"q": f"Trace {trace.external_id[:8]}"})

    assert sum(part.value for part in result["budget"].bar) == trace.details["tokens"]
    assert "takes a session" in result["why_surfacing"]
    assert "budget" not in discreet.client.get(page_url(trace)).context["result"]
    assert list(listed.context["cl"].result_list) == [trace]
