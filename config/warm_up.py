"""Loads the embedder before a process takes work, so that its first request is not a slow one."""

import gc
import sys
from contextlib import suppress

from django.db import Error, connection

from core.embeddings import active_model, embedder_for
from core.errors import Unavailable


def load_embedder() -> None:
    # During an outage the process starts anyway, and loads the embedder on first use.
    with suppress(Error, Unavailable):
        embedder_for(active_model().name)
    connection.close()
    # What is loaded by now lives as long as the process, so collections need not walk it.
    gc.freeze()
    # After each query a thread waits this long for one that is computing. The default is 5 ms.
    sys.setswitchinterval(0.0005)
