"""The one place that keeps things out of a prompt for what they say.

It knows four vetoes: a topic to avoid, a painful subject while the person is sad, a personal one
while trust is low, and the playbook's exclusions. What the readers may not see, or a privacy switch
hides, is never fetched at all: see retrieval/recallable.py.
"""

from collections.abc import Iterable, Sequence

from context.curation.avoidance import Avoidance
from context.curation.topics import gives_away
from context.retrieval.candidates import VETOES, Candidate, Reason, Slot
from context.retrieval.recallable import vetoed_memos
from context.turn.subjects import PAINFUL, PERSONAL
from context.turn.turn import Turn
from core.language.sentences import sentence_pieces
from memory.models import Memo, Reinforcement
from memory.search.terms import terms
from playbooks.effects import Effects
from playbooks.selectors import features_of

VETOED_READ, VETOED_CHARACTERS = 100, 2000


class Gate:
    def __init__(self, turn: Turn, effects: Effects) -> None:
        self._turn, self._effects = turn, effects
        self._avoidance = Avoidance(turn.switches.topics_to_avoid, turn.policy.topic_threshold)

    @property
    def degraded(self) -> list[str]:
        return ["embedder"] if self._avoidance.degraded else []

    def vetoes(self, candidates: Sequence[Candidate]) -> dict[Candidate, Reason]:
        """Those that must stay out, and why. Standing memos, allergies and medicines pass."""
        judged = [c for c in candidates if not (c.is_standing or c.is_vital)]
        avoided = self._avoidance.touched_by([candidate.item for candidate in judged])
        vetoes = {
            candidate: reason
            for candidate, is_avoided in zip(judged, avoided, strict=True)
            if (reason := self._veto(candidate, is_avoided=is_avoided))
        }
        return _with_their_sources(vetoes, judged)

    def unavoided(self, texts: Sequence[str]) -> list[str]:
        """Of texts that this session or the profile gives, those on no topic to avoid."""
        return self._avoidance.allowed(texts)

    def without_avoided(self, text: str) -> str:
        """By words alone: embedding each sentence would cost more than the whole turn."""
        topics = self._avoidance.topics
        if not (topics and gives_away(text, topics)):
            return text
        return "".join(s for s in sentence_pieces(text) if not gives_away(s, topics)).strip()

    def may_quote(self, text: str) -> bool:
        """For words from another time, which no candidate carries."""
        return not self._sore_subject(text) and self._avoidance.allows(text)

    def safe_themes(self, themes: Iterable[str], candidates: Iterable[Candidate]) -> list[str]:
        """Those that may be quoted, and that hint at nothing which is kept out."""
        if not (quotable := [theme for theme in themes if self.may_quote(theme)]):
            return []
        vetoed = [candidate.text for candidate in candidates if candidate.reason in VETOES]
        unfetched = vetoed_memos(self._turn).order_by("-pk").values_list("text", flat=True)
        barred = [set(terms(t[:VETOED_CHARACTERS])) for t in (*vetoed, *unfetched[:VETOED_READ])]
        return [t for t in quotable if not any(words.issuperset(terms(t)) for words in barred)]

    def _veto(self, candidate: Candidate, *, is_avoided: bool) -> Reason | None:
        # A long message's stored vector is of its start, which may not be the part shown.
        is_excerpt = candidate.text != candidate.item.text
        if is_avoided or (is_excerpt and not self._avoidance.allows(candidate.text)):
            return Reason.AVOIDED_TOPIC
        # An appointment must be kept however its subject makes one feel.
        if candidate.slot != Slot.OPEN_LOOP:
            if self._turn.is_sad and PAINFUL.within(candidate.text):
                return Reason.PAINFUL
            if self._turn.switches.low_trust and _is_personal(candidate):
                return Reason.LOW_TRUST
        if candidate.is_memo and self._excluded(candidate.memo):
            return Reason.PLAYBOOK
        return None

    def _excluded(self, memo: Memo) -> bool:
        effects = self._effects
        return bool(effects.bullets) and effects.excludes(features_of(memo, self._turn.now))

    def _sore_subject(self, text: str) -> bool:
        painful = self._turn.is_sad and PAINFUL.within(text)
        return painful or (self._turn.switches.low_trust and PERSONAL.within(text))


def _is_personal(candidate: Candidate) -> bool:
    if isinstance(memo := candidate.item, Memo):
        if memo.kind == Memo.Kind.NEED or memo.fact_type == Memo.FactType.HEALTH:
            return True
    elif candidate.slot == Slot.THIS_SESSION:
        return False
    return candidate.slot == Slot.REFLECTION or PERSONAL.within(candidate.text)


def _with_their_sources(
    vetoes: dict[Candidate, Reason], candidates: Sequence[Candidate]
) -> dict[Candidate, Reason]:
    """A message goes with the memo that was made from it."""
    memos = {c.item.pk: reason for c, reason in vetoes.items() if c.is_memo}
    messages = {c.item.pk: c for c in candidates if not c.is_memo and c not in vetoes}
    if not (memos and messages):
        return vetoes
    anchors = Reinforcement.objects.filter(memo__in=memos, message__in=messages)
    pairs = anchors.values_list("memo", "message")
    return vetoes | {messages[message]: memos[memo] for memo, message in pairs}
