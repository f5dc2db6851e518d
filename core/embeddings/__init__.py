from typing import TYPE_CHECKING

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet

from core.embeddings.prefixes import prefixes_for
from core.embeddings.providers import embedder_for, profile_of
from core.prepared import prepared

if TYPE_CHECKING:
    from core.models import EmbeddingModel

__all__ = ["active_model", "embedder_for", "register_model"]


def active_model() -> "EmbeddingModel":
    """The model that searches use. The setting chooses the first; a backfill changes it."""
    if found := _active().first():
        return found
    register_model(name=settings.MEMOTIDE_EMBEDDER, active=True)
    return _active().all()[0]


@prepared
def _active() -> "QuerySet[EmbeddingModel]":
    return apps.get_model("core", "EmbeddingModel").objects.filter(active=True)


def register_model(*, name: str, active: bool = False) -> None:
    """Measure an embedder and give it a row, unless it has one."""
    models = apps.get_model("core", "EmbeddingModel").objects
    dimensions, calibration = profile_of(name)
    query_prefix, passage_prefix = prefixes_for(name)
    row = models.model(
        name=name,
        active=active,
        dimensions=dimensions,
        unrelated_cosine=calibration.unrelated,
        related_cosine=calibration.related,
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
    )
    models.bulk_create([row], ignore_conflicts=True)
