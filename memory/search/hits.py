"""Loads the ranked texts, under the visibility rule once more."""

from collections import Counter
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations.models import Message
from memory.models import Memo, Reinforcement
from memory.search.chunks import chunks
from memory.search.corpora import MESSAGES, Corpus
from memory.search.cues import Cues
from memory.search.query import Hit
from memory.search.ranking import Ranked, relevance
from memory.search.scope import Scope
from memory.search.terms import terms

# Less than a word that only one chunk has.
CLOSEST_CHUNK_BONUS = 0.75


def load_hits(
    corpus: Corpus, ranked: list[Ranked], scope: Scope, cues: Cues, as_of: datetime | None
) -> list[Hit]:
    rows = _messages(scope, as_of) if corpus is MESSAGES else _memos(as_of)
    # A text that was unshared or deleted since it was ranked is left out here.
    items = rows.filter(audience__in=scope.audience_ids).in_bulk([r.candidate.id for r in ranked])
    return [
        Hit(
            item=item,
            relevance=float(relevance(entry.score, scope.size)),
            score=entry.score,
            explanation=entry.explanation,
            outdated=item.outdated,
            excerpt=_excerpt(item.text, entry, cues),
        )
        for entry in ranked
        if (item := items.get(entry.candidate.id))
    ]


def _messages(scope: Scope, as_of: datetime | None) -> QuerySet:
    superseded = Reinforcement.objects.filter(
        _ended(as_of, "memo__"), message=OuterRef("pk"), memo__audience__in=scope.audience_ids
    )
    messages = Message.objects.filter(withheld=False).select_related("session", "person")
    return messages.annotate(outdated=Exists(superseded))


def _memos(as_of: datetime | None) -> QuerySet:
    memos = Memo.objects.select_related("person", "audience")
    return memos.annotate(outdated=Q(held_until__isnull=False) & _ended(as_of))


def _ended(as_of: datetime | None, path: str = "") -> Q:
    if as_of:
        return Q((f"{path}held_until__lte", as_of))
    return Q((f"{path}held_until__isnull", False))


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
