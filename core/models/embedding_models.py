from collections.abc import Sequence

import numpy as np
from django.db import models

from core.embeddings.providers import embedder_for
from core.errors import Unavailable


class EmbeddingModel(models.Model):
    """An embedder whose vectors are stored. Those of two models are never compared."""

    name = models.CharField(max_length=200, unique=True)
    dimensions = models.PositiveSmallIntegerField()
    active = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_embedder"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = embedder_for(self.name).embed(texts)
        if vectors.shape[1] != self.dimensions:
            raise Unavailable(
                f"The embedder {self.name} returned {vectors.shape[1]} numbers for a text, "
                f"but its stored vectors have {self.dimensions}."
            )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
