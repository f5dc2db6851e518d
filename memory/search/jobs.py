from datetime import timedelta

from conversations.models import Audience
from core.embeddings import active_model
from core.jobs import Priority, Queue, job, periodic
from core.models import EmbeddingModel
from memory.search.corpora import CORPORA, MEMOS, MESSAGES, Corpus
from memory.search.indexing.backfill import remove_retired_models
from memory.search.indexing.hnsw import keep_index, needs_upkeep
from memory.search.indexing.vectors import (
    anchors_without_vectors,
    store_anchor_vectors,
    store_memo_vectors,
    store_message_vectors,
)


@job(queue=Queue.EMBEDDING, batch=64, order=1)
def embed_messages(ids: list[int]) -> None:
    model = active_model()
    store_message_vectors(model=model, ids=ids)
    _watch_growth(MESSAGES, ids, model)


@job(queue=Queue.EMBEDDING, batch=64, order=2)
def embed_memos(ids: list[int]) -> None:
    model = active_model()
    store_memo_vectors(model=model, ids=ids)
    # Evolution embeds the statements that it stores, but an edit does not wait for the model.
    if edited := list(
        anchors_without_vectors(model).filter(memo__in=ids).values_list("pk", flat=True)
    ):
        store_anchor_vectors(model=model, ids=edited)
    _watch_growth(MEMOS, ids, model)


# After an import's embedding, since building an index is faster than growing one.
@job(queue=Queue.EMBEDDING, order=3)
def index_audiences(ids: list[int]) -> None:
    for audience in Audience.objects.filter(pk__in=ids):
        for corpus in CORPORA.values():
            keep_index(corpus=corpus, audience=audience, model=active_model())


@periodic(every=timedelta(minutes=15))
def tidy_vectors() -> None:
    remove_retired_models()


def _watch_growth(corpus: Corpus, ids: list[int], model: EmbeddingModel) -> None:
    touched = corpus.texts.objects.filter(pk__in=ids).values("audience")
    for audience in Audience.objects.filter(pk__in=touched).select_related("workspace"):
        if needs_upkeep(corpus, audience, model):
            index_audiences.enqueue(audience.workspace_id, [audience.pk], priority=Priority.BULK)
