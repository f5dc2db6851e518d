"""Vectors have no fixed width, so each is keyed by the model that made it."""

from django.db import models
from pgvector.django import HalfVectorField

from conversations.models import Audience, Message
from core.models import EmbeddingModel, Workspace
from memory.models.memos import Memo
from memory.models.reinforcements import Reinforcement


class Vector(models.Model):
    model = models.ForeignKey(EmbeddingModel, models.CASCADE, related_name="+", db_index=False)
    embedding = HalfVectorField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"Vector {self.pk}"


class MessageVector(Vector):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    audience = models.ForeignKey(Audience, models.CASCADE, related_name="+")
    message = models.ForeignKey(Message, models.CASCADE, related_name="vectors", db_index=False)
    chunk = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["message", "model", "chunk"], name="one_vector_a_chunk")
        ]


class MemoVector(Vector):
    """Of a memo's text and topics, for comparing with queries."""

    audience = models.ForeignKey(Audience, models.CASCADE, related_name="+")
    memo = models.ForeignKey(Memo, models.CASCADE, related_name="vectors", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memo", "model"], name="one_vector_a_memo")]


class AnchorVector(Vector):
    """Of a statement as it was made, for comparing with later statements."""

    reinforcement = models.ForeignKey(
        Reinforcement, models.CASCADE, related_name="vectors", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reinforcement", "model"], name="one_vector_an_anchor")
        ]


class VectorIndex(models.Model):
    """An audience with too many vectors to compare one by one, and so an HNSW index of its own."""

    audience = models.ForeignKey(Audience, models.CASCADE, related_name="+", db_index=False)
    model = models.ForeignKey(EmbeddingModel, models.CASCADE, related_name="+", db_index=False)
    corpus = models.CharField(max_length=8, help_text="message or memo")
    size = models.PositiveIntegerField(help_text="Its texts, which are slow to count in a search.")
    counted_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "vector indexes"
        constraints = [
            models.UniqueConstraint(
                fields=["audience", "model", "corpus"], name="one_index_an_audience"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"hnsw_{self.corpus}_{self.audience_id}_{self.model_id}"
