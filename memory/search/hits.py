from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from conversations.models import Message
from memory.search.chunks import chunks
from memory.search.corpora import MESSAGES, Corpus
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
    turns = (turn for entry in ranked for turn in (entry.before, entry.after) if turn)
    entries = {entry.candidate.id: entry for entry in (*turns, *ranked)}
    items = {item.pk: item for item in load(corpus, list(entries), scope.audience_ids, as_of)}
    scores = np.array([entry.score for entry in entries.values()])
    relevances = relevance(scores, scope.size, personal=cues.is_personal).tolist()
    hits = {
        pk: Hit(
            item=item,
            relevance=relevant,
            score=entry.score,
            explanation=entry.explanation,
            outdated=item.outdated,
            excerpt=_excerpt(item.text, entry, cues),
        )
        for (pk, entry), relevant in zip(entries.items(), relevances, strict=True)
        if (item := items.get(pk))
    }
    return [_with_turns(entry, hits) for entry in ranked if entry.candidate.id in hits]


def as_hits(messages: Sequence[Message]) -> list[Hit]:
    """For messages that the caller has found visible, and chosen by other means than a query."""
    if not messages:
        return []
    audiences = list({message.audience_id for message in messages})
    items = {item.pk: item for item in load(MESSAGES, [m.pk for m in messages], audiences, None)}
    return [
        Hit(item, 0, 0, {}, item.outdated, _opening(item.text))
        for message in messages
        if (item := items.get(message.pk))
    ]


def _with_turns(entry: Ranked, hits: Mapping[int, Hit]) -> Hit:
    before, after = (hits.get(t.candidate.id) if t else None for t in (entry.before, entry.after))
    hit = hits[entry.candidate.id]
    return replace(hit, before=before, after=after) if before or after else hit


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


def _opening(text: str) -> str | None:
    first, *rest = chunks(text)
    return first if rest else None
