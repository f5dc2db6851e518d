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
