from core.embeddings import active_model
from core.jobs import job
from memory.search.indexing.vectors import store_anchor_vectors


# Before capture, which compares new statements with these vectors.
@job(batch=64, order=2)
def embed_anchors(ids: list[int]) -> None:
    store_anchor_vectors(model=active_model(), ids=ids)
