from collections.abc import Sequence

import numpy as np

from core.embeddings import active_model
from core.policy.search import SearchWeights
from memory.models import Memo
from memory.search.meaning import embed_query, stored_vectors
from memory.search.ranking import relevance

# What a search among a few dozen memos would give them, for their meaning alone.
WEIGHTS = SearchWeights()
MEANING_WEIGHT = WEIGHTS.meaning + WEIGHTS.nearby + WEIGHTS.sitting
SIZE = 30


def memo_relevance(memos: Sequence[Memo], texts: Sequence[str]) -> np.ndarray:
    """From 0 to 1, with a row for each memo and a column for each text."""
    if not memos or not texts:
        return np.zeros((len(memos), len(texts)))
    model = active_model()
    cosines = stored_vectors(memos, model) @ np.array([embed_query(t, model) for t in texts]).T
    is_read = [model.reads(text) for text in texts]
    return relevance(model.calibration.scale(cosines) * MEANING_WEIGHT, SIZE) * is_read
