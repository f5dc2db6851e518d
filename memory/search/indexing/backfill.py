"""Changes the embedder while searches go on with the old one."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.embeddings import active_model, register_model
from core.models import EmbeddingModel
from memory.models import VectorIndex
from memory.search.corpora import CORPORA
from memory.search.indexing import vectors
from memory.search.indexing.hnsw import drop_unused_indexes, keep_index

BATCH = 64
# Long enough for every search and job that began with the old model to end.
GRACE = timedelta(minutes=10)
KINDS = [
    (vectors.messages_without_vectors, vectors.store_message_vectors),
    (vectors.memos_without_vectors, vectors.store_memo_vectors),
    (vectors.anchors_without_vectors, vectors.store_anchor_vectors),
]

Progress = Callable[[int], object]


def prepare_model(*, name: str) -> EmbeddingModel:
    active_model()
    register_model(name=name)
    EmbeddingModel.objects.filter(name=name).update(retired_at=None)
    return EmbeddingModel.objects.get(name=name)


def count_missing(model: EmbeddingModel) -> int:
    return sum(missing(model).count() for missing, _ in KINDS)


def switch_model(*, model: EmbeddingModel, progress: Progress) -> None:
    """Embed everything, then make the model the active one. Stopping midway loses nothing."""
    fill(model=model, progress=progress)
    for index in VectorIndex.objects.filter(model__active=True).select_related("audience"):
        keep_index(corpus=CORPORA[index.corpus], audience=index.audience, model=model)
    with transaction.atomic():
        others = EmbeddingModel.objects.exclude(pk=model.pk)
        others.filter(retired_at=None).update(active=False, retired_at=timezone.now())
        EmbeddingModel.objects.filter(pk=model.pk).update(active=True, retired_at=None)
    # What was written meanwhile has only the old model's vector.
    fill(model=model, progress=progress)


def fill(*, model: EmbeddingModel, progress: Progress = int) -> None:
    for missing, store in KINDS:
        last = 0
        while ids := _next_ids(missing(model), after=last):
            store(model=model, ids=ids)
            progress(len(ids))
            last = ids[-1]


def remove_retired_models() -> None:
    retired = EmbeddingModel.objects.filter(active=False, retired_at__lt=timezone.now() - GRACE)
    if retired.exists():
        # Evolution that was under way at the switch has since stored anchors with the old model.
        fill(model=active_model())
        retired.delete()
    drop_unused_indexes()


def _next_ids(rows: QuerySet, after: int) -> list[int]:
    return list(rows.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:BATCH])
