"""An operator searches across audiences, which the search that serves replies never does."""

import numpy as np
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Collate
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from core.embeddings import active_model
from memory.models import Memo, MemoVector
from memory.search import embed_query, memo_relevance

MOST_BY_WORDS = 200
MOST_BY_MEANING = 25
LEAST_RELEVANCE = 0.25
SAMPLE = 100
SURPLUS = 8


def by_words(memos: QuerySet[Memo], text: str) -> list[int]:
    # Folding case is most of this scan, and is far quicker where only ASCII letters need it.
    words = Collate("text", "C") if text.isascii() else F("text")
    matching = memos.alias(words=words).filter(Q(words__icontains=text) | Q(external_id=text))
    return list(matching.values_list("pk", flat=True)[:MOST_BY_WORDS])


def by_meaning(memos: QuerySet[Memo], text: str) -> list[int]:
    closest = nearest(memos, embed_query(text), MOST_BY_MEANING)
    relevances = memo_relevance(closest, [text])[:, 0]
    return [
        memo.pk
        for memo, relevance in zip(closest, relevances, strict=True)
        if relevance >= LEAST_RELEVANCE
    ]


def nearest(memos: QuerySet[Memo], vector: np.ndarray, limit: int) -> list[Memo]:
    vectors = MemoVector.objects.filter(model=active_model())
    ranked = vectors.order_by(MaxInnerProduct("embedding", HalfVector(vector)))
    ranked_keys = ranked.values_list("memo", flat=True)
    keys = []
    # Joining every vector to its memo costs more than ranking them, so a wide filter comes second.
    if _leaves_most(memos):
        best = list(ranked_keys[: limit * SURPLUS])
        allowed = set(memos.filter(pk__in=best).values_list("pk", flat=True))
        keys = [key for key in best if key in allowed][:limit]
    if len(keys) < limit:
        keys = list(ranked_keys.filter(memo__in=memos.values("pk"))[:limit])
    return sorted(Memo.objects.filter(pk__in=keys), key=lambda memo: keys.index(memo.pk))


def _leaves_most(memos: QuerySet[Memo]) -> bool:
    newest = list(Memo.objects.order_by("-pk").values_list("pk", flat=True)[:SAMPLE])
    return memos.filter(pk__in=newest).count() * 2 > len(newest)
