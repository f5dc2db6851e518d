from typing import TYPE_CHECKING

from django.apps import apps
from django.conf import settings

from core.embeddings.providers import embedder_for

if TYPE_CHECKING:
    from core.models import EmbeddingModel


def active_model() -> "EmbeddingModel":
    """The model that searches use. The setting chooses the first; a backfill changes it."""
    models = apps.get_model("core", "EmbeddingModel").objects
    if model := models.filter(active=True).first():
        return model
    name = settings.MEMOTIDE_EMBEDDER
    dimensions = embedder_for(name).embed(["width"]).shape[1]
    models.bulk_create(
        [models.model(name=name, dimensions=dimensions, active=True)], ignore_conflicts=True
    )
    return models.get(active=True)
