from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import regex
from django.db.models import Min, Q, QuerySet
from pgvector import HalfVector
from pgvector.django import CosineDistance

from conversations.models import Message
from core.embeddings import active_model
from memory.evolution.changes.nearby import nearest_pairs
from memory.evolution.changes.passages import passages_of
from memory.inference import effects
from memory.inference.cues import has_forgetting_cue
from memory.inference.passages import ANY_MEMO, Effect, Passage
from memory.models import Memo
from memory.search.terms import terms

#: The model must find both that it is a request, and that it means this memo or message.
IS_REQUEST, MEANS_IT = 0.85, 0.6
#: When it names a subject and no memo reaches that, the likeliest needs only this.
LIKELIEST = 0.25
SPARED = 0.05
MOST_MEMOS, MOST_MESSAGES = 12, 6
EVERYTHING = regex.compile(
    r"(?i)\b(?:everything|all)\b(?: (?:that|you|i|u)\b[\w' ]{0,24}?)?(?: (?:about|on) me\b|\W*$)"
)


@dataclass(frozen=True)
class RequestToForget:
    passage: Passage
    #: The turns that "that" may point at.
    earlier: Collection[Message] = ()

    @property
    def is_sweeping(self) -> bool:
        """Nothing is deleted for it: that is erasure, which is too grave to rest on a model."""
        return bool(EVERYTHING.search(self.passage.text))

    def likelihood(self, text: str) -> float:
        """That it asks for this to be forgotten."""
        if self.is_sweeping:
            return 0
        found = effects(self.passage, text, thorough=True)
        return found[Effect.FORGET] + found[Effect.WRONG] + found[Effect.DONE]

    def spares(self, statement: str, meant: Iterable[Memo]) -> bool:
        """Whether a statement in the request's own message is other news, to be kept."""
        if any(set(terms(statement)).intersection(terms(memo.text)) for memo in meant):
            return False
        return not has_forgetting_cue(statement) and self.likelihood(statement) < SPARED

    def names(self, text: str) -> bool:
        return not set(terms(self.passage.text)).isdisjoint(terms(text))

    def memos_among(self, memos: QuerySet[Memo]) -> list[Memo]:
        pairs = nearest_pairs(memos, [self.passage], self.earlier)[:MOST_MEMOS]
        likelihoods = {pair.memo: self.likelihood(pair.memo_text) for pair in pairs}
        floor = MEANS_IT if self.passage.is_short_reply else LIKELIEST
        least = min(MEANS_IT, max([floor, *likelihoods.values()]))
        return [memo for memo, likelihood in likelihoods.items() if likelihood >= least]

    def messages_among(self, messages: QuerySet[Message]) -> list[Message]:
        """What made no memo can be recalled too."""
        messages = messages.filter(role=Message.Role.USER, withheld=False)
        model = active_model()
        [vector] = model.embed([" ".join(self.passage.segments())])
        distance = Min(
            CosineDistance("vectors__embedding", HalfVector(vector)),
            filter=Q(vectors__model=model),
            default=0.0,
        )
        nearest = messages.annotate(distance=distance).order_by("distance", "-pk")[:MOST_MESSAGES]
        just_said = messages.filter(pk__in=[turn.pk for turn in self.earlier])
        return [m for m in {*nearest, *just_said} if self.likelihood(self._part_of(m)) >= MEANS_IT]

    def _part_of(self, message: Message) -> str:
        asked = set(terms(" ".join(self.passage.segments())))
        texts = [passage.text for passage in passages_of(message.text)]
        return max(texts, key=lambda text: len(asked.intersection(terms(text))), default="")


def request_in(passages: Sequence[Passage], earlier: Collection[Message]) -> RequestToForget | None:
    for passage in (passage for passage in passages if has_forgetting_cue(passage.text)):
        # One that names its subject needs no earlier turn, and an unrelated one can hide it.
        alone = [] if passage.is_short_reply else [replace(passage, before=())]
        for reading in (passage, *alone):
            if effects(reading, ANY_MEMO, thorough=True)[Effect.FORGET] >= IS_REQUEST:
                return RequestToForget(reading, earlier if reading.before else ())
    return None


def needs_review(memo: Memo) -> bool:
    """An operator has pinned it, or deleting it would withhold other people's words."""
    return memo.pinned or memo.reinforcements.exclude(person=memo.person_id).exists()
