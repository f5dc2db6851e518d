"""Tell the broker that there is work, without ever making a request wait for it."""

import functools
import logging
import os
import threading

logger = logging.getLogger(__name__)


def wake_workers() -> None:
    _bell(os.getpid()).set()


@functools.cache
def _bell(pid: int) -> threading.Event:
    """One for each process, since a thread does not survive a fork."""
    bell = threading.Event()
    threading.Thread(target=_send_when_rung, args=[bell], name="waker", daemon=True).start()
    return bell


def _send_when_rung(bell: threading.Event) -> None:
    from core.tasks import work

    while bell.wait():
        bell.clear()
        try:
            work.send()
        except Exception as error:
            logger.warning("The broker is down (%s); the sweep will catch up.", type(error))
