import functools
import threading
from collections.abc import Sequence
from itertools import cycle
from typing import Protocol

import numpy as np

from core.embeddings.calibration import Calibration, probe_texts
from core.embeddings.prefixes import prefixes_for

LOADING = threading.Lock()


class Embedder(Protocol):
    def embed(self, texts: Sequence[str], timeout: float | None = None) -> np.ndarray:
        """One row for each text. Raises Unavailable when the model cannot be reached."""

    def reads(self, text: str) -> bool:
        """False if the text is in a script that the model is known not to have learnt."""


def embedder_for(name: str) -> Embedder:
    with LOADING:
        return _load(name)


def profile_of(name: str) -> tuple[int, Calibration]:
    """How wide the embedder's vectors are, and what its cosines mean."""
    vectors = _local_probes(name) if name.startswith("local:") else _probes(name)
    return vectors.shape[1], Calibration.of(vectors)


def _probes(name: str) -> np.ndarray:
    query, passage = prefixes_for(name)
    marked = zip(cycle([passage, query]), probe_texts(), strict=False)
    return embedder_for(name).embed([prefix + text for prefix, text in marked])


# What answers to a remote name can change; a local model's files cannot.
_local_probes = functools.cache(_probes)


@functools.cache
def _load(name: str) -> Embedder:
    provider, _, model = name.partition(":")
    if provider == "openai":
        from core.embeddings.remote import RemoteEmbedder

        return RemoteEmbedder(model)
    from core.embeddings.local import LocalEmbedder

    return LocalEmbedder(model)
