from datetime import timedelta

import pytest
from django.utils import timezone
from pydantic import BaseModel

from core.jobs import drain
from core.llm import LlmUnavailable, LlmUnusable, ask
from core.llm.replies import parse_reply
from core.models import LlmUsage
from core.services import set_policy
from tests.support.servers import IN_DOUBT
from tests.support.upstream import HANG, completion, failure


class Themes(BaseModel):
    themes: list[str] = []


def themes(workspace, **options):
    return ask(workspace, "prompts/themes.txt", {"lines": [], "limit": 1}, Themes, **options).themes


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('Sure! Here it is: {"themes": ["a"]} Hope that helps {you}.', ["a"]),
        ('```json\n{"themes": ["a"]}\n```', ["a"]),
        ('<think>maybe {"themes": ["draft"]} or {</think>{"themes": ["a"]}', ["a"]),
        ('maybe {"themes": ["draft"]}</think>{"themes": ["a"]}', ["a"]),
        ('{"themes": ["<think>a</think>", "```b```", "}"]}', ["<think>a</think>", "```b```", "}"]),
        ('{"themes": ["one\\u0000two", "three\0four"]}', ["one two", "three four"]),
    ],
)
def test_the_answer_is_found_however_it_is_wrapped(reply, expected):
    assert parse_reply(reply, Themes).themes == expected


@pytest.mark.parametrize(
    "reply",
    [
        '{"themes": ["a", "b',
        '{"all": [{"themes": []}, ',
        '<think>{"themes": []}',
        '{"other": 1}',
        '{"themes": 3}',
        "",
    ],
)
def test_a_cut_off_or_stray_reply_is_never_an_empty_answer(reply):
    assert parse_reply(reply, Themes) is None


def test_a_cut_off_reply_is_asked_for_again_and_both_calls_count(workspace, llm):
    llm.script(completion('{"themes": []}', "length"), {"themes": ["a"]})

    assert themes(workspace) == ["a"]
    assert LlmUsage.objects.values_list("calls", "tokens").get() == (2, 20)


@pytest.mark.parametrize("reported", [None, -1, "many", 10**30])
def test_tokens_are_estimated_when_the_server_reports_no_real_count(workspace, llm, reported):
    reply = completion('{"themes": ["a"]}')
    reply.body["usage"]["total_tokens"] = reported
    llm.script(reply)

    assert themes(workspace) == ["a"]
    assert 10 < LlmUsage.objects.get().tokens < 1000


def test_a_server_that_refuses_structured_output_is_asked_plainly(workspace, llm):
    llm.script(failure(400), {"themes": ["a"]})

    assert themes(workspace) == ["a"]
    assert ["response_format" in request for request in llm.requests] == [True, False]


def test_a_hanging_model_is_given_up_on(workspace, llm):
    llm.default = HANG

    with pytest.raises(LlmUnavailable, match="in time"):
        themes(workspace, timeout=0.2)


def test_the_breaker_opens_after_five_failures_and_probes_after_thirty_seconds(
    workspace, llm, time_machine
):
    for _ in range(8):
        with pytest.raises(LlmUnavailable):
            themes(workspace)
    assert len(llm.requests) == 5

    llm.default = {"themes": ["a"]}
    time_machine.move_to(timezone.now() + timedelta(seconds=31))
    assert themes(workspace) == themes(workspace) == ["a"]


def test_nonsense_stops_at_the_cap_and_the_local_engine_finishes_the_work(api, llm):
    set_policy(workspace=api.workspace, overrides={"llm": {"daily_calls": 4}})
    llm.default = "Bananas."

    for person in ("ana", "ben", "cy"):
        api.say(person, IN_DOUBT, person)
        assert len(api.memos(person)) == 1

    assert len(llm.requests) == LlmUsage.objects.get().calls == 4
    with pytest.raises(LlmUnusable, match="cap"):
        themes(api.workspace)


def test_the_backlog_drains_once_the_rate_limit_lifts(api, llm, time_machine):
    llm.default = failure(429)
    api.store("ana", IN_DOUBT)
    for _ in range(12):
        drain()
        time_machine.move_to(timezone.now() + timedelta(seconds=40))
    assert (api.get("/status/")["pending"], api.memos("ana")) == (1, [])

    llm.default = "Bananas."
    drain()

    status = api.get("/status/")
    assert (status["pending"], status["failed"], status.get("errors")) == (0, 0, None)
    assert len(api.memos("ana")) == 1


def test_a_key_alone_sends_nothing_anywhere(api, upstream, settings):
    settings.OPENAI_API_KEY = "sk-lying-about"

    api.say("ana", IN_DOUBT)

    assert upstream.requests == []
