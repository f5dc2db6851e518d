from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from conversations.jobs import theme_quiet_sessions
from core.models import Job, LlmUsage


@pytest.fixture
def scrape(client):
    def scrape(key):
        answer = client.get(
            "/metrics", headers={"Authorization": f"Bearer {key}", "Accept": "text/plain"}
        )
        assert answer.status_code == 200
        families = text_string_to_metric_families(answer.text)
        return [sample for family in families for sample in family.samples]

    return scrape


def value(samples, name, **labels):
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_they_show_backlog_decisions_and_llm_use(api, scrape):
    api.remember("ana", "I live in Paris.")
    api.store("ana", "Hello there.")
    asked_at = timezone.now() - timedelta(hours=1)
    Job.objects.update(created_at=asked_at, run_after=asked_at)
    LlmUsage.objects.create(workspace=api.workspace, day=timezone.now(), calls=2, tokens=70)

    samples = scrape(api.key)

    assert value(samples, "memotide_jobs_pending") == api.get("/status/")["pending"] > 0
    assert value(samples, "memotide_backlog_age_seconds") >= 3600
    assert value(samples, "memotide_decisions_last_hour", action="created") == 1
    assert value(samples, "memotide_llm_calls_total") == 2
    assert value(samples, "memotide_llm_tokens_total") == 70


@pytest.mark.parametrize(("error", "age"), [("", 60), ("The LLM answered 429.", 1860)])
def test_a_job_ages_while_it_is_retried_but_not_before_it_is_due(
    api, scrape, time_machine, error, age
):
    time_machine.move_to(now := timezone.now(), tick=False)
    theme_quiet_sessions.enqueue(api.workspace.pk, [1], delay=timedelta(minutes=30))
    Job.objects.update(created_at=now, error=error)
    time_machine.shift(timedelta(minutes=31))

    assert value(scrape(api.key), "memotide_backlog_age_seconds") == age


def test_latency_is_labelled_with_the_route_and_never_an_id(api, scrape):
    before = value(scrape(api.key), "memotide_request_seconds_count", status="404")
    api.get("/people/ana-lopez/", expect=404)
    samples = scrape(api.key)
    assert value(samples, "memotide_request_seconds_count", status="404") == before + 1
    assert "ana-lopez" not in str(samples)


def test_a_key_sees_its_own_workspace_and_the_metrics_key_all(api, outsider, scrape, settings):
    settings.MEMOTIDE_METRICS_KEY = "for-the-scraper"
    outsider.store("ana", "Hello there.")
    assert {sample.labels["workspace"] for sample in scrape(api.key)} == {"ours"}
    assert {"ours", "theirs"} <= {s.labels["workspace"] for s in scrape("for-the-scraper")}


def test_an_unset_metrics_key_opens_nothing(db, client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
