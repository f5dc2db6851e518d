"""Gives each large audience an HNSW index of its own.

One index over everyone would slow every insert, and would make what a search finds depend on
other audiences' vectors.
"""

from datetime import timedelta

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from conversations.models import Audience
from core.models import EmbeddingModel
from memory.models import VectorIndex
from memory.search.corpora import Corpus

WIDEST_INDEXED = 4000  # pgvector's limit for halfvec.
RECOUNT_AFTER = timedelta(minutes=10)
BUILD_MEMORY = "256MB"


def needs_upkeep(corpus: Corpus, audience: Audience, model: EmbeddingModel) -> bool:
    if index := _indexes(corpus, audience, model).first():
        return index.counted_at < timezone.now() - RECOUNT_AFTER
    return _is_large(corpus, audience, model)


def keep_index(*, corpus: Corpus, audience: Audience, model: EmbeddingModel) -> None:
    index = _indexes(corpus, audience, model).first()
    if index is None and not _is_large(corpus, audience, model):
        return
    index = index or VectorIndex(audience=audience, model=model, corpus=corpus.name)
    _build(corpus, index)
    size = corpus.entries.objects.filter(audience=audience).count()
    VectorIndex.objects.update_or_create(
        audience=audience, model=model, corpus=corpus.name, defaults={"size": size}
    )


def drop_unused_indexes() -> None:
    """Those of a deleted audience or a retired model."""
    audiences = Audience.objects.values_list("pk", flat=True)
    models = set(EmbeddingModel.objects.values_list("pk", flat=True))
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()"
            r" AND indexname ~ '^hnsw_(message|memo)_\d+_\d+$'"
        )
        for (name,) in cursor.fetchall():
            audience, model = map(int, name.split("_")[2:])
            if model not in models or not audiences.filter(pk=audience).exists():
                cursor.execute(f"DROP INDEX {_concurrently()} IF EXISTS {name}")


def _indexes(corpus: Corpus, audience: Audience, model: EmbeddingModel) -> QuerySet[VectorIndex]:
    return VectorIndex.objects.filter(audience=audience, model=model, corpus=corpus.name)


def _is_large(corpus: Corpus, audience: Audience, model: EmbeddingModel) -> bool:
    limit = audience.workspace.policy.search.exact_search_limit
    vectors = corpus.vectors.objects.filter(audience=audience, model=model)
    return model.dimensions <= WIDEST_INDEXED and vectors[limit:].exists()


def _build(corpus: Corpus, index: VectorIndex) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass(%s)", [index.name]
        )
        if cursor.fetchone() == (True,):
            return
        # A build that was interrupted leaves an invalid index behind.
        cursor.execute(f"DROP INDEX {_concurrently()} IF EXISTS {index.name}")
        # A parallel build needs more shared memory than a container has by default.
        cursor.execute(
            f"SET maintenance_work_mem = '{BUILD_MEMORY}'; SET max_parallel_maintenance_workers = 0"
        )
        cursor.execute(
            f"CREATE INDEX {_concurrently()} {index.name} ON {corpus.vectors._meta.db_table}"
            f" USING hnsw ((embedding::halfvec({index.model.dimensions})) halfvec_ip_ops)"
            f" WHERE audience_id = {index.audience_id} AND model_id = {index.model_id}"
        )
        cursor.execute("RESET maintenance_work_mem; RESET max_parallel_maintenance_workers")
        # The planner chooses the index only once it knows how large the audience is.
        cursor.execute(f"ANALYZE {corpus.vectors._meta.db_table}")


def _concurrently() -> str:
    return "" if connection.in_atomic_block else "CONCURRENTLY"
