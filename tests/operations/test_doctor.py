import io
import time
from datetime import timedelta

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from benchmarks.stack import free_port
from config import schema
from config.launcher.console import LaunchError
from core.embeddings import active_model
from core.llm.trial import QUESTIONS
from core.models import Job, LlmUsage, Workspace
from core.services import set_policy
from tests.support.servers import gemini_error, refusal

pytestmark = pytest.mark.django_db

RULING = {"memo": 1, "verdict": "related", "confidence": 1, "reasoning": "Why."}
REPLIES = {
    "Trial": {"still_true": [question["holds"] for question in QUESTIONS]},
    "Extraction": {"statements": []},
    "Answers": {"answers": [{"memo": 1, "change": "replaced"}]},
    "Rulings": {"rulings": [RULING]},
    "SummaryDraft": {
        "narrative": "A.",
        "themes": [],
        "emotional_journey": "",
        "unresolved_topics": [],
    },
    "Themes": {"themes": []},
    "References": {"references": []},
    "PlannedQueries": {"queries": []},
    "Picks": {"ids": [1]},
    "Proposals": {"deltas": []},
}


def model(**replies):
    return lambda request: (REPLIES | replies)[request["response_format"]["json_schema"]["name"]]


def doctor(*arguments, failures=0):
    out = io.StringIO()
    if failures:
        with pytest.raises(CommandError, match=f"{failures} of the checks failed"):
            call_command("doctor", *arguments, stdout=out)
    else:
        call_command("doctor", *arguments, stdout=out)
    return out.getvalue()


def test_a_sound_installation_passes():
    subjects = [line.split(":")[0] for line in doctor().splitlines()]
    names = ("Database", "Broker", "Jobs", "Embedder", "Local models", "LLM")
    assert subjects == [f"ok   {name}" for name in names]


def test_every_step_is_called_once_and_nothing_is_kept(untried_llm):
    untried_llm.default = model()

    doctor()

    asked = [request["response_format"]["json_schema"]["name"] for request in untried_llm.requests]
    assert sorted(asked) == sorted([*REPLIES, "Rulings"])
    assert Workspace.objects.count() == LlmUsage.objects.count() == 0


def test_a_refused_key_is_named_once_and_never_printed(untried_llm, settings):
    settings.OPENAI_API_KEY = "sk-secret"
    untried_llm.default = gemini_error(400, "API key not valid: sk-secret")

    printed = doctor(failures=1)

    assert "It said: API key not valid: [key]\n     Set OPENAI_API_KEY" in printed


@pytest.mark.parametrize(
    ("replies", "line"),
    [
        ({"Trial": {"still_true": [False] * len(QUESTIONS)}}, "trial: The LLM failed the trial"),
        ({"Themes": "Bananas."}, "themes: The LLM gave no valid answer"),
        ({"Extraction": refusal("Too long")}, "capture: The LLM answered 400"),
    ],
)
def test_a_step_that_would_fall_back_is_named(untried_llm, replies, line):
    untried_llm.default = lambda r: model(**replies)(r) if "response_format" in r else refusal("No")
    assert f"FAIL LLM {line}" in doctor(failures=1)


def test_a_model_too_slow_for_a_context_is_named(untried_llm, workspace):
    set_policy(workspace=workspace, overrides={"context": {"deadline_seconds": 0.01}})
    untried_llm.default = lambda request: time.sleep(0.02) or model()(request)
    assert "raise context.deadline_seconds" in doctor("--workspace", "ours", failures=3)


@pytest.mark.parametrize("url", ["redis://127.0.0.1:{}/0", "postgresql://127.0.0.1:{}/queue"])
def test_a_broker_that_is_down_is_named(settings, url):
    settings.MEMOTIDE_BROKER_URL = url.format(free_port())
    assert "FAIL Broker: Cannot reach" in doctor(failures=1)


def test_an_embedder_that_fails_or_is_not_the_one_in_use_is_named(upstream, settings):
    settings.MEMOTIDE_EMBEDDER, upstream.default = "openai:absent", refusal("No such model", 404)
    assert "It said: No such model" in doctor(failures=1)

    settings.MEMOTIDE_EMBEDDER = "local:Xenova/all-MiniLM-L6-v2"
    active_model()
    settings.MEMOTIDE_EMBEDDER = "openai:absent"
    assert "backfill_embeddings" in doctor(failures=1)


def test_work_that_nobody_does_or_that_failed_is_named(api, time_machine):
    api.store("ana", "Hello.")
    time_machine.move_to(timezone.now() + timedelta(minutes=10))
    assert "memotide worker" in doctor(failures=1)

    Job.objects.update(failed_at=timezone.now(), error="KeyError")
    assert "The latest: KeyError" in doctor(failures=1)


def test_a_pooler_that_refuses_startup_options_gets_its_settings_named(monkeypatch):
    def pgbouncer():
        raise psycopg.OperationalError("FATAL:  unsupported startup parameter in options: jit")

    monkeypatch.setattr(schema, "direct_connection", pgbouncer)
    with pytest.raises(LaunchError, match="ignore_startup_parameters = options"):
        schema.check_connection()
