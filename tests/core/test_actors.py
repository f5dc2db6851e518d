import dramatiq
import pytest

from core import tasks
from core.jobs import Queue
from core.models import Job


def owed():
    return set(Job.objects.values_list("queue", flat=True))


def test_each_actor_does_its_own_queues_work_and_no_other(api):
    api.store("ana", "My sister Olya lives in Lviv.")
    assert owed() == {"embedding", "evolution", "summaries"}

    tasks.evolution()
    assert owed() == {"embedding", "summaries"}
    assert api.texts("ana") == ["My sister Olya lives in Lviv."]

    tasks.embedding()
    assert owed() == {"summaries"}

    tasks.summaries()
    assert owed() == set()


@pytest.mark.parametrize("queue", Queue)
def test_a_queue_is_woken_through_the_actor_of_its_name(queue):
    assert dramatiq.get_broker().get_actor(queue).message().queue_name == queue


def test_the_first_releases_message_wakes_every_queue(monkeypatch):
    woken = []
    monkeypatch.setattr(tasks, "wake_workers", lambda *queues: woken.extend(queues))
    message = dramatiq.Message.decode(
        b'{"queue_name":"default","actor_name":"work","args":[],"kwargs":{},"options":{},'
        b'"message_id":"0b5e5d0e-6f0c-4f55-9d0b-2f3f0c6f7a11","message_timestamp":1}'
    )

    actor = dramatiq.get_broker().get_actor(message.actor_name)
    actor(*message.args)

    assert (actor.queue_name, woken) == (message.queue_name, list(Queue))


def test_three_messages_of_the_largest_size_do_not_hold_up_a_live_one(api, outsider):
    for number in range(3):
        api.store("ana", f"Page {number} of a long report. ".ljust(40) * 5000)
    outsider.store("ben", "My sister Olya lives in Lviv.")

    for queue in (Queue.EVOLUTION, Queue.EMBEDDING, Queue.SUMMARIES):
        tasks.drain(0, queue=queue)  # One batch.

    assert outsider.texts("ben") == ["My sister Olya lives in Lviv."]
    assert api.get("/status/")["pending"] == 7
    assert not api.workspace.jobs.filter(live=True).exists()
    assert outsider.workspace.messages.get().vectors.exists()
