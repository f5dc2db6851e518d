from collections.abc import Sequence

import numpy as np
from django.db import models

from core.embeddings.calibration import Calibration
from core.embeddings.providers import embedder_for
from core.errors import Unavailable


class EmbeddingModel(models.Model):
    """An embedder whose vectors are stored. Those of two models are never compared."""

    name = models.CharField(max_length=200, unique=True)
    dimensions = models.PositiveSmallIntegerField()
    active = models.BooleanField(default=False)
    unrelated_cosine = models.FloatField(default=0, help_text="Typical of texts on two topics.")
    related_cosine = models.FloatField(default=1, help_text="Typical of a fact and its question.")
    # Kept with the vectors, since those made with a prefix and without do not compare.
    query_prefix = models.CharField(max_length=100, blank=True, default="")
    passage_prefix = models.CharField(max_length=100, blank=True, default="")
    retired_at = models.DateTimeField(null=True, blank=True, help_text="When it was replaced.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_embedder"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def calibration(self) -> Calibration:
        return Calibration(self.unrelated_cosine, self.related_cosine)

    def reads(self, text: str) -> bool:
        return embedder_for(self.name).reads(text)

    def embed(
        self, texts: Sequence[str], timeout: float | None = None, *, are_queries: bool = False
    ) -> np.ndarray:
        """Unit rows, one for each text."""
        if not texts:
            return np.empty((0, self.dimensions), dtype=np.float32)
        prefix = self.query_prefix if are_queries else self.passage_prefix
        vectors = embedder_for(self.name).embed([prefix + text for text in texts], timeout)
        if vectors.shape[1] != self.dimensions:
            raise Unavailable(
                f"The embedder {self.name} returned {vectors.shape[1]} numbers for a text, "
                f"but its stored vectors have {self.dimensions}."
            )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
