from datetime import UTC, datetime, timedelta
from io import StringIO
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.core.management import call_command

from conversations.models import MoodSnapshot
from core.jobs import drain
from core.models import Job
from playbooks import jobs
from playbooks.models import StoredPlaybook, Trace
from playbooks.mood import feeling_of
from playbooks.services.nights import latest_night

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)


def run_nightly(*arguments):
    call_command("run_nightly", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def moods(api):
    return [tuple(mood.values()) for mood in api.get("/people/ana/moods/")["results"]]


def nights_started(at):
    with time_machine.travel(at):
        jobs.start_nights([0])
        jobs.start_nights([0])
        started = Job.objects.filter(kind=jobs.night.name).count()
        drain()
    return started


def test_each_person_gets_one_night_for_each_local_day_and_one_after_downtime(api):
    with time_machine.travel(NOON):
        api.patch("/people/ana/", {"time_zone": "Asia/Tokyo"})
        api.patch("/people/ben/", {"time_zone": "America/New_York"})
    hours = [5, 6.1, 7, 19.1, 20, 24 * 9, 24 * 9 + 1]
    assert [nights_started(NOON + timedelta(hours=h)) for h in hours] == [0, 1, 0, 1, 0, 2, 0]


def test_a_job_delivered_again_does_not_run_the_night_again(api):
    with time_machine.travel(NOON):
        api.patch("/people/ana/", {})
    nights_started(NOON + timedelta(days=1))
    stored = StoredPlaybook.objects.get()
    with time_machine.travel(NOON + timedelta(days=1, hours=1)):
        jobs.night([stored.person_id])
    assert StoredPlaybook.objects.get().night_ran_at == stored.night_ran_at


@pytest.mark.parametrize(
    "change", [datetime(2026, 3, 29, tzinfo=UTC), datetime(2026, 10, 25, tzinfo=UTC)]
)
def test_a_change_of_the_clocks_neither_skips_nor_repeats_a_night(change):
    times = [change + timedelta(minutes=10 * step) for step in range(-18, 120)]
    nights = {latest_night(time, ZoneInfo("Europe/Berlin"), 2).timestamp() for time in times}
    assert len(nights) == 2


def test_a_dry_run_prints_what_a_real_one_does_and_a_second_does_nothing(api, ana):
    ana.teach_gratitude()
    api.store("ana", "Hello.", emotion={"primary": "joy"})
    dry = run_nightly("--dry-run")
    assert "ana: add: When they feel sadness: favour gratitude entries." in dry
    assert (ana.texts(), moods(api)) == ([], [])
    assert dry.startswith(run_nightly())
    after = ana.playbook(), moods(api)
    assert "playbook changes 0, mood snapshots 0" in run_nightly("--workspace", "ours")
    assert (ana.playbook(), moods(api)) == after


def test_every_past_local_day_gets_its_mood(api):
    api.patch("/people/ana/", {"time_zone": "Asia/Tokyo"})
    api.store("ana", "Oh.", at="2024-01-01T10:00Z", emotion={"primary": "sad", "intensity": 10})
    api.store("ana", "Yay", at="2024-01-01T11:00Z", emotion={"primary": "joy", "intensity": 0})
    api.store("ana", "I feel so lonely.", at="2024-01-01T16:00Z")
    api.store("ana", "I am happy.", at="2024-01-01T17:00Z", role="assistant")
    api.store("ana", "The bus is late.", at="2024-01-03T10:00Z")
    run_nightly()
    assert moods(api) == [
        ("2024-01-01", -0.15, "Sadness (1 of 2), joy (1 of 2)."),
        ("2024-01-02", -0.525, "Loneliness (1 of 1)."),
    ]


@pytest.mark.parametrize("text", ["I am not happy.", "She is sad.", "I'm happy to help."])
def test_only_a_plain_statement_of_ones_own_feeling_counts(text):
    assert feeling_of(None, text) is None


def test_a_deleted_or_edited_message_leaves_its_snapshot_at_once(api):
    first = api.store("ana", "I feel sad.", at="2024-01-01T10:00Z")
    second = api.store("ana", "I feel calm.", at="2024-01-01T11:00Z")
    run_nightly()
    api.delete(f"/sessions/s1/messages/{first}/")
    assert [note for *_, note in moods(api)] == ["Calm (1 of 1)."]
    api.patch(f"/sessions/s1/messages/{second}/", {"text": "I feel proud."})
    assert not MoodSnapshot.objects.exists()
    run_nightly()
    assert [note for *_, note in moods(api)] == ["Pride (1 of 1)."]


def test_old_traces_are_pruned_but_not_before_their_feedback_is_counted(ana):
    with time_machine.travel(NOON):
        _, rated = ana.show([]), ana.show([])
        ana.rate(rated, rating=1)
    with time_machine.travel(NOON + timedelta(days=31)):
        fresh = ana.show([])
        jobs.prune_traces([0])
        assert set(Trace.objects.all()) == {rated, fresh}
        run_nightly()
    assert list(Trace.objects.all()) == [fresh]
