import functools
import threading
from collections.abc import Sequence
from typing import Protocol

import numpy as np

LOADING = threading.Lock()


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One row for each text. Raises Unavailable when the model cannot be reached."""


def embedder_for(name: str) -> Embedder:
    with LOADING:
        return _load(name)


@functools.cache
def _load(name: str) -> Embedder:
    provider, _, model = name.partition(":")
    if provider == "openai":
        from core.embeddings.remote import RemoteEmbedder

        return RemoteEmbedder(model)
    from core.embeddings.local import LocalEmbedder

    return LocalEmbedder(model)
