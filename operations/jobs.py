from core.embeddings import active_model
from core.jobs import Queue, job
from memory.search.indexing.vectors import store_anchor_vectors
from operations import workspace_deletion  # noqa: F401


# In capture's queue and before it, since capture compares new statements with these vectors.
@job(queue=Queue.EVOLUTION, batch=64, order=2)
def embed_anchors(ids: list[int]) -> None:
    store_anchor_vectors(model=active_model(), ids=ids)
