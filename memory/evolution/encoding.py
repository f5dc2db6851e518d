from dataclasses import dataclass

import numpy as np

from core.connections import release_connection
from core.embeddings import active_model
from core.models import EmbeddingModel
from memory.evolution.judge import attribute_keys


@dataclass(frozen=True)
class Encoding:
    """What the models make of a statement. It is worked out before any lock is taken."""

    model: EmbeddingModel
    vector: np.ndarray
    keys: list[str]


def encode(text: str) -> Encoding:
    model = active_model()
    # The first call loads the models, and other requests would run out of connections meanwhile.
    release_connection()
    return Encoding(model, model.embed([text])[0], sorted(attribute_keys(text)))
