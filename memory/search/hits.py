from collections import Counter
from datetime import datetime

import numpy as np

from memory.search.chunks import chunks
from memory.search.corpora import Corpus
from memory.search.cues import Cues
from memory.search.loading import load
from memory.search.query import Hit
from memory.search.ranking import Ranked, relevance
from memory.search.scope import Scope
from memory.search.terms import terms

# Less than a word that only one chunk has.
CLOSEST_CHUNK_BONUS = 0.75


def load_hits(
    corpus: Corpus, ranked: list[Ranked], scope: Scope, cues: Cues, as_of: datetime | None
) -> list[Hit]:
    ids = [entry.candidate.id for entry in ranked]
    items = {item.pk: item for item in load(corpus, ids, scope.audience_ids, as_of)}
    scores = np.array([entry.score for entry in ranked])
    relevances = relevance(scores, scope.size, personal=cues.is_personal).tolist()
    return [
        Hit(
            item=item,
            relevance=relevant,
            score=entry.score,
            explanation=entry.explanation,
            outdated=item.outdated,
            excerpt=_excerpt(item.text, entry, cues),
        )
        for entry, relevant in zip(ranked, relevances, strict=True)
        if (item := items.get(entry.candidate.id))
    ]


def _excerpt(text: str, entry: Ranked, cues: Cues) -> str | None:
    parts = chunks(text)
    if len(parts) == 1:
        return None
    found = [set(cues.terms).intersection(terms(part)) for part in parts]
    uses = Counter(term for matched in found for term in matched)
    scores = [sum(1 / uses[term] for term in matched) for matched in found]
    if entry.candidate.chunk is not None and entry.candidate.chunk < len(parts):
        scores[entry.candidate.chunk] += CLOSEST_CHUNK_BONUS
    return parts[scores.index(max(scores))]
