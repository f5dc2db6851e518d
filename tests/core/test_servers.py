"""The LLM engine and the remote embedder, against the habits of real servers."""

from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone
from django.utils.http import http_date

from config.environment import json_object
from core import upstream as endpoint
from core.embeddings import active_model
from core.embeddings.remote import RemoteEmbedder
from core.errors import Unavailable
from core.jobs import drain
from core.llm import LlmUnavailable, LlmUnusable
from core.models import EmbeddingModel, LlmUsage
from memory.search.meaning import embed_query
from tests.core.test_llm import themes
from tests.support import servers
from tests.support.servers import IN_DOUBT, gemini_error, refusal, serving
from tests.support.upstream import Raw, completion, failure

ANSWER = {"themes": ["a"]}
BAD_KEY = gemini_error(400, "API key not valid. Please pass a valid API key.")


def shape(request):
    wanted = request.get("response_format", {})
    return (
        *(name for name in request if name.startswith("max_")),
        "strict" if wanted.get("json_schema", {}).get("strict") else wanted.get("type"),
        request["messages"][0]["role"],
    )


@pytest.mark.parametrize(
    ("habit", "refusals", "settled"),
    [
        (servers.mistral, 0, ("max_tokens", "json_schema", "system")),
        (servers.openai, 1, ("max_completion_tokens", "json_schema", "system")),
        (servers.anthropic, 1, ("max_tokens", "strict", "system")),
        (servers.gemma_2, 1, ("max_tokens", "json_schema", "user")),
        (servers.json_mode_only, 2, ("max_tokens", "json_object", "system")),
        (servers.small_window, 2, ("json_schema", "system")),
    ],
)
def test_only_what_a_server_refuses_is_changed_and_that_is_remembered(
    workspace, llm, habit, refusals, settled
):
    llm.default = serving(habit, ANSWER)

    assert themes(workspace) == themes(workspace) == ["a"]
    assert [shape(request) for request in llm.requests[refusals:]] == [settled, settled]


def test_a_refused_text_costs_one_call_and_changes_nothing(workspace, llm):
    llm.script(ANSWER, refusal("The prompt was filtered.", code="content_filter"), ANSWER)

    themes(workspace)
    with pytest.raises(LlmUnusable, match="refused the request"):
        themes(workspace)
    themes(workspace)

    assert llm.requests == [llm.requests[0]] * 3


def test_extra_fields_are_added_and_a_null_takes_one_away(workspace, llm, settings):
    extra = {"reasoning_effort": "none", "max_completion_tokens": 9, "response_format": None}
    settings.MEMOTIDE_LLM_EXTRA = extra
    llm.script(ANSWER, refusal("Unrecognized request argument: reasoning_effort"))

    themes(workspace)
    with pytest.raises(LlmUnusable, match="reasoning_effort of MEMOTIDE_LLM_EXTRA"):
        themes(workspace)

    sent = llm.requests[0]
    assert sent.keys() == {"model", "messages", "reasoning_effort", "max_completion_tokens"}
    assert (sent["reasoning_effort"], sent["max_completion_tokens"]) == ("none", 9)


@pytest.mark.parametrize("value", ["{reasoning_effort: none}", "[]"])
def test_extra_fields_that_are_no_json_object_stop_the_start(monkeypatch, value):
    monkeypatch.setenv("MEMOTIDE_LLM_EXTRA", value)
    with pytest.raises(ImproperlyConfigured, match="MEMOTIDE_LLM_EXTRA must be a JSON object"):
        json_object("MEMOTIDE_LLM_EXTRA")


def test_an_answer_in_parts_is_read_without_its_thinking(workspace, llm):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": '{"themes": ["b"]}'}]}
    llm.script(completion([{"type": "text", "text": '{"themes": ["a"]}'}, thinking]))

    assert themes(workspace) == ["a"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (BAD_KEY, "refused OPENAI_API_KEY"),
        (Raw({"error": {"code": 502, "message": "Provider returned error"}}), "answered 502"),
        (Raw({"choices": [{"error": {"code": 429, "message": "Busy"}}]}), "answered 429"),
        (refusal("Your credit balance is too low to access the API."), "out of credit"),
    ],
)
def test_a_fault_in_disguise_makes_jobs_wait_and_is_named(api, llm, caplog, answer, cause):
    llm.default = answer
    api.store("ana", IN_DOUBT)
    drain()

    assert cause in api.get("/status/")["errors"][0]
    assert cause in caplog.text
    assert api.memos("ana") == []


def test_an_open_breaker_still_names_the_cause(workspace, llm):
    llm.default = BAD_KEY
    for _ in range(6):
        with pytest.raises(LlmUnavailable, match="refused OPENAI_API_KEY"):
            themes(workspace)
    assert len(llm.requests) == 5


@pytest.mark.parametrize("given_as", ["seconds", "date", "retryDelay"])
def test_no_call_is_made_until_the_time_that_the_server_named(api, llm, time_machine, given_as):
    start, body = timezone.now(), failure(429).body
    llm.script(
        {
            "seconds": Raw(body, 429, {"Retry-After": "60"}),
            "date": Raw(body, 429, {"Retry-After": http_date(start.timestamp() + 60)}),
            "retryDelay": gemini_error(429, "Quota exceeded", details=[{"retryDelay": "60s"}]),
        }[given_as]
    )
    llm.default = ANSWER
    api.store("ana", IN_DOUBT)
    drain()
    time_machine.move_to(start + timedelta(seconds=50))
    api.store("ana", IN_DOUBT)
    drain()
    assert len(llm.requests) == LlmUsage.objects.get().calls == 1

    time_machine.move_to(start + timedelta(seconds=90))
    assert themes(api.workspace) == ["a"]


def test_fallbacks_are_counted_by_step_and_cause(api, outsider, llm, caplog):
    llm.default = "Bananas."
    for _ in range(2):
        with pytest.raises(LlmUnusable):
            themes(api.workspace)
    llm.default = failure(500)
    with pytest.raises(LlmUnavailable):
        themes(api.workspace)  # A job waits, so nothing stands in.

    assert api.get("/status/")["fallbacks"] == [
        {"step": "themes", "cause": "The LLM gave no valid answer in 3 tries.", "count": 2},
    ]
    assert caplog.text.count("The step themes fell back") == 2
    assert "fallbacks" not in outsider.get("/status/")


def test_an_empty_base_url_means_openai(settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    assert endpoint.client().base_url == "https://api.openai.com/v1/"


def embeddings(*, most_texts=100, most_characters=10_000):
    """As Gemini answers: with no index for the first, and here in reverse."""

    def answer(request):
        texts = request["input"]
        if len(texts) > most_texts or max(map(len, texts)) > most_characters:
            return gemini_error(400, "Too much for one batch")
        data = [
            {"embedding": [len(t), 1], **({"index": i} if i else {})} for i, t in enumerate(texts)
        ]
        return Raw({"data": data[::-1]})

    return answer


@pytest.mark.parametrize(("most_texts", "calls"), [(100, 2), (32, 10)])
def test_embeddings_come_in_order_however_few_a_server_takes(upstream, most_texts, calls):
    upstream.default = embeddings(most_texts=most_texts)

    vectors = RemoteEmbedder("any").embed(["x" * n for n in range(1, 151)])

    assert (vectors[:, 0].tolist(), len(upstream.requests)) == (list(range(1, 151)), calls)


def test_a_text_too_long_for_the_embedder_is_embedded_by_its_start(upstream):
    upstream.default = embeddings(most_characters=600)
    assert RemoteEmbedder("any").embed(["x" * 1000, "x"])[:, 0].tolist() == [500, 1]


@pytest.mark.parametrize("data", [None, [], [{}], [{"embedding": "AAAA"}], [{"embedding": [None]}]])
def test_an_answer_that_holds_no_vectors_is_named(upstream, data):
    upstream.default = Raw({"data": data})
    with pytest.raises(Unavailable, match="one vector for each text"):
        RemoteEmbedder("any").embed(["x"])


def test_an_e5_embedder_gets_its_prefixes_unless_its_stored_vectors_had_none(
    db, upstream, settings
):
    settings.MEMOTIDE_EMBEDDER, upstream.default = "openai:intfloat/e5-small-v2", embeddings()
    active_model().embed(["a fact"])
    embed_query("a question")
    EmbeddingModel.objects.update(query_prefix="", passage_prefix="")
    active_model().embed(["a fact"])

    probes, *sent = (request["input"] for request in upstream.requests)
    assert [text.split()[0] for text in probes[:2]] == ["passage:", "query:"]
    assert sent == [["passage: a fact"], ["query: a question"], ["a fact"]]
