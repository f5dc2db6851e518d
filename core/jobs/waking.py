"""Tell the broker that there is work, without ever making a request wait for it."""

import functools
import logging
import os
import threading

import dramatiq

logger = logging.getLogger(__name__)


def wake_workers(*queues: str) -> None:
    for queue in queues:
        _bell(queue, os.getpid()).set()


@functools.cache
def _bell(queue: str, pid: int) -> threading.Event:
    """One for each process, since a thread does not survive a fork."""
    bell = threading.Event()
    threading.Thread(target=_send_when_rung, args=[queue, bell], name="waker", daemon=True).start()
    return bell


def _send_when_rung(queue: str, bell: threading.Event) -> None:
    while bell.wait():
        bell.clear()
        try:
            # Each queue's actor has the queue's name.
            dramatiq.get_broker().get_actor(queue).send()
        except Exception as error:
            logger.warning("The broker is down (%s); the sweep will catch up.", type(error))
