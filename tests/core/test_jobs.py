from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from threading import Timer

import pytest
from django.db import connection
from django.utils import timezone

from core.errors import Unavailable
from core.jobs import Priority, Queue, drain, job, periodic, retry_jobs
from core.jobs.kinds import KINDS
from core.jobs.leases import claim
from core.jobs.schedule import tick
from core.jobs.turns import Turns
from core.models import Job


@pytest.fixture(autouse=True)
def only_these_kinds():
    real = dict(KINDS)
    KINDS.clear()
    yield
    KINDS.clear()
    KINDS.update(real)


@pytest.fixture
def later(time_machine):
    return lambda seconds: time_machine.move_to(timezone.now() + timedelta(seconds=seconds))


@pytest.fixture
def done():
    return []


@pytest.fixture
def work(done):
    @job(batch=10)
    def work(ids):
        if 13 in ids:
            raise ValueError("someone's private words")
        done.extend(ids)

    return work


def test_live_work_goes_before_imports(workspace, work, done):
    work.enqueue(workspace.pk, [1, 2], priority=Priority.BULK)
    work.enqueue(workspace.pk, [3])

    drain()

    assert done == [3, 1, 2]
    assert not Job.objects.exists()


def test_workspaces_take_turns_however_much_one_has_queued(api, outsider, work, done):
    work.enqueue(api.workspace.pk, range(100, 130))
    work.enqueue(outsider.workspace.pk, range(200, 220))

    drain()

    assert done[::10] == [100, 200, 110, 210, 120]


def test_a_large_job_goes_alone_after_live_work_and_before_imports(workspace):
    batches = []
    read = job(batch=10)(lambda ids: batches.append(ids))
    read.enqueue(workspace.pk, [1, 2, 3], priority=Priority.BULK, sizes={1: 10, 2: 10, 3: 9_999})
    read.enqueue(workspace.pk, [4, 5, 6], sizes={4: 200_000, 5: 200_000, 6: 40})

    drain()

    assert batches == [[6], [4], [5], [1, 2], [3]]


def test_bulk_work_always_leaves_a_thread_for_live_work(workspace, work, monkeypatch):
    monkeypatch.setattr(Turns, "live_at", float("-inf"))
    monkeypatch.setattr("core.jobs.turns.GIVE_WAY_SECONDS", 0)
    turns = Turns(Queue.EVOLUTION)
    work.enqueue(workspace.pk, range(100, 200), priority=Priority.BULK)

    def taken_by_three_threads():
        with ExitStack() as running:
            return [len(running.enter_context(turns.next_batch(KINDS))) for _ in range(3)]

    assert taken_by_three_threads() == [10, 10, 0]
    work.enqueue(workspace.pk, [1])
    assert taken_by_three_threads() == [1, 10, 0]


def test_a_bulk_batch_starts_when_the_live_job_has_ended(workspace, work, monkeypatch):
    monkeypatch.setattr("core.jobs.turns.GIVE_WAY_SECONDS", 60)
    work.enqueue(workspace.pk, [1])
    work.enqueue(workspace.pk, [2], priority=Priority.BULK)
    turns, live, order = Turns(Queue.EVOLUTION), ExitStack(), []
    live.enter_context(turns.next_batch(KINDS))
    live.callback(order.append, "live")

    Timer(0.2, live.close).start()
    with turns.next_batch(KINDS):
        order.append("bulk")

    assert order == ["live", "bulk"]


def test_what_an_import_leads_to_is_not_live_work(workspace, work):
    first = job(queue=Queue.EMBEDDING)(lambda ids: work.enqueue(workspace.pk, ids))
    first.enqueue(workspace.pk, [1], priority=Priority.BULK)

    drain(queue=Queue.EMBEDDING)

    assert list(Job.objects.values_list("kind", "live")) == [(work.name, False)]


def test_one_bad_row_is_set_aside_without_its_words_or_its_batch(api, work, done, later):
    work.enqueue(api.workspace.pk, [12, 13, 14])

    for _ in range(6):
        drain()
        later(60)

    status = api.get("/status/")
    assert (done, status["pending"], status["failed"]) == ([12, 14], 0, 1)
    assert status["errors"][0].startswith("ValueError at test_jobs.py")
    assert "private" not in status["errors"][0]
    retry_jobs(jobs=Job.objects.failed())
    assert api.get("/status/") == {"pending": 1, "failed": 0}


def test_work_waits_for_as_long_as_a_dependency_is_down(api, later):
    outages = list(range(20))

    @job()
    def needy(ids):
        if outages and outages.pop():
            raise Unavailable("The embedder is down.")

    needy.enqueue(api.workspace.pk, [1])
    for _ in range(19):
        drain()
        later(10)
    assert api.get("/status/") == {"pending": 1, "failed": 0, "errors": ["The embedder is down."]}

    drain()
    assert api.get("/status/") == {"pending": 0, "failed": 0}


def test_a_dead_workers_job_returns_when_its_lease_ends(workspace, work, done, later):
    work.enqueue(workspace.pk, [1])
    claim(Job.objects.claimable())

    drain()
    assert done == []
    later(13)
    drain()
    assert done == [1]


def test_a_job_asked_for_while_it_runs_is_run_again(workspace, done):
    @job()
    def changed_meanwhile(ids):
        done.extend(ids)
        if len(done) == 1:
            changed_meanwhile.enqueue(workspace.pk, ids)

    changed_meanwhile.enqueue(workspace.pk, [1])
    drain()

    assert done == [1, 1]


def test_a_delayed_job_is_not_pending_until_it_is_due(api, work, later):
    work.enqueue(api.workspace.pk, [1], delay=timedelta(minutes=30))

    assert api.get("/status/")["pending"] == 0
    later(1801)
    assert api.get("/status/")["pending"] == 1


@pytest.mark.django_db(transaction=True)
def test_a_periodic_job_runs_once_a_period_with_many_workers(done, later):
    @periodic(every=timedelta(hours=1))
    def hourly():
        done.append(1)

    def worker(_):
        tick()
        drain()
        connection.close()

    for _ in range(2):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(worker, range(8)))
        later(3601)

    assert done == [1, 1]
