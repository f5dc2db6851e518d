"""Loads the embedder before a process takes work, so that its first request is not a slow one."""

import gc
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
