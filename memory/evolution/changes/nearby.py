"""Pairs a message's passages with the few memos that they are likeliest to change.

Memos are taken by rank. A threshold would not do: an update is seldom much like what it changes.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Least
from pgvector import HalfVector
from pgvector.django import CosineDistance

from conversations.models import Message
from core.embeddings import active_model
from memory.inference.passages import Passage
from memory.models import Memo
from memory.search.terms import terms

SHORTLIST = 40
#: What a word that one memo alone has adds to nearness, and the most that words can add.
RARE_WORD, ALL_WORDS = 0.2, 0.35


@dataclass(frozen=True)
class Pair:
    memo: Memo
    passage: Passage
    #: About 0 for unrelated texts, and 0.8 for a fact and a question about it.
    nearness: float
    just_said: bool = False
    #: What the memo replaced, if it means little without it.
    replaced: str = ""

    @property
    def memo_text(self) -> str:
        return f"{self.replaced} {self.memo.text}".lstrip()


def nearest_pairs(
    memos: QuerySet[Memo], passages: Sequence[Passage], earlier: Collection[Message] = ()
) -> list[Pair]:
    """Each memo with its nearest passage, best first. `earlier` are the turns that they lean on."""
    probes = [(passage, passage.text) for passage in passages]
    probes += [(p, " ".join(p.segments())) for p in passages if p.before]
    if not probes:
        return []
    model = active_model()
    vectors = model.embed([text for _, text in probes])
    distances = {
        f"distance_{index}": Min(
            CosineDistance("reinforcements__vectors__embedding", HalfVector(vector)),
            filter=Q(reinforcements__vectors__model=model),
            default=1.0,
        )
        for index, vector in enumerate(vectors)
    }
    just_said = Count("pk", filter=Q(reinforcements__message__in=[0, *(m.pk for m in earlier)]))
    ranked = memos.annotate(**distances, just_said=just_said).order_by(
        "-just_said", Least(*distances, 2.0)
    )
    shortlist: list[Memo] = list(ranked[:SHORTLIST])
    words = {memo: set(terms(memo.text)) for memo in shortlist}
    spread = Counter(term for found in words.values() for term in found)
    said = [set(terms(text)) for _, text in probes]

    def nearness(memo: Memo, index: int) -> float:
        cosine = 1 - getattr(memo, f"distance_{index}")
        meaning = float(model.calibration.scale(cosine)) if model.reads(memo.text) else 0.0
        rare = sum(RARE_WORD / spread[term] for term in words[memo] & said[index])
        return meaning + min(rare, ALL_WORDS)

    pairs = []
    for memo in shortlist:
        best, index = max((nearness(memo, index), index) for index in range(len(probes)))
        pairs.append(Pair(memo, probes[index][0], best, bool(vars(memo)["just_said"])))
    # "Forget that" is near nothing, so the memos of the turns just before come first.
    return sorted(pairs, key=lambda pair: (not pair.just_said, -pair.nearness))


def standing_for_successors(pairs: Sequence[Pair]) -> list[Pair]:
    """A memo such as "doc bumped it to 30" is found, and read, by way of what it replaced."""
    replaced = {p.memo.superseded_by_id: p.memo.text for p in pairs if p.memo.superseded_by_id}
    found: dict[int, Pair] = {}
    for pair in pairs:
        memo = pair.memo.superseded_by if pair.memo.superseded_by_id else pair.memo
        assert memo
        found.setdefault(memo.pk, replace(pair, memo=memo, replaced=replaced.get(memo.pk, "")))
    return list(found.values())
