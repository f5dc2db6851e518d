"""Picks among the candidates. Vetoes come first, so neither a model nor a playbook can undo one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from context.curation import rules
from context.curation.avoidance import Avoidance
from context.curation.llm import ask_picks
from context.retrieval.candidates import Candidate, Reason, Slot
from context.retrieval.fetch_requests import concerns
from context.retrieval.gather import Gathered
from context.retrieval.plan import scene_of
from context.retrieval.recallable import is_present
from context.turn.deadline import Deadline
from context.turn.phrases import CUES
from context.turn.turn import Turn
from core import llm
from memory.models import Reinforcement
from playbooks.effects import Effects
from playbooks.selectors import features_of

MAX_OPEN_LOOPS = 10
VETOES = (Reason.AVOIDED_TOPIC, Reason.PAINFUL, Reason.LOW_TRUST, Reason.PLAYBOOK)


@dataclass(frozen=True)
class Curated:
    """Each list is best first."""

    instructions: list[Candidate]
    open_loops: list[Candidate]
    memos: list[Candidate]
    recalled: list[Candidate]


def curate(
    turn: Turn, gathered: Gathered, effects: Effects, avoidance: Avoidance, deadline: Deadline
) -> Curated:
    candidates = gathered.candidates
    _veto(turn, [c for c in candidates if not c.is_standing], effects, avoidance)
    allowed = [candidate for candidate in candidates if candidate.reason not in VETOES]
    memos = _call_for_memos(turn, [c for c in allowed if c.is_memo], gathered, effects)
    messages = _call_for_messages(turn, [c for c in allowed if not c.is_memo])
    optional = [c for c in memos if c.slot == Slot.MEMO and c.kept and not c.is_standing]
    ranked = _pick(turn, [*optional, *messages], deadline)
    loops = sorted((c for c in memos if c.slot == Slot.OPEN_LOOP and c.kept), key=rules.urgency)
    return Curated(
        instructions=[c for c in candidates if c.slot == Slot.INSTRUCTION and c.kept],
        open_loops=rules.first(loops, MAX_OPEN_LOOPS),
        memos=_place(turn, [c for c in memos if c.slot == Slot.MEMO], ranked, effects),
        recalled=_limit([c for c in ranked if not c.is_memo], gathered.limits),
    )


def _veto(turn: Turn, candidates: list[Candidate], effects: Effects, avoidance: Avoidance) -> None:
    avoided = avoidance.touched_by([candidate.item for candidate in candidates])
    for candidate, is_avoided in zip(candidates, avoided, strict=True):
        # A long message's stored vector is of its start, which may not be the part shown.
        is_excerpt = candidate.text != candidate.item.text
        if is_avoided or (is_excerpt and not avoidance.allows(candidate.text)):
            candidate.drop(Reason.AVOIDED_TOPIC)
        elif reason := rules.objection(
            candidate, sad=turn.is_sad, low_trust=turn.switches.low_trust
        ):
            candidate.drop(reason)
        elif candidate.is_memo and effects.excludes(features_of(candidate.memo, turn.now)):
            candidate.drop(Reason.PLAYBOOK)
    _veto_sources(candidates)


def _veto_sources(candidates: list[Candidate]) -> None:
    """A message goes with the memo that was made from it."""
    vetoed = {c.item.pk: c.reason for c in candidates if c.is_memo and c.reason in VETOES}
    messages = {c.item.pk: c for c in candidates if not c.is_memo and c.is_spare}
    if not (vetoed and messages):
        return
    anchors = Reinforcement.objects.filter(memo__in=vetoed, message__in=messages)
    for memo, message in anchors.values_list("memo", "message"):
        messages[message].drop(vetoed[memo])


def _call_for_memos(
    turn: Turn, memos: list[Candidate], gathered: Gathered, effects: Effects
) -> list[Candidate]:
    def floor(candidate: Candidate) -> float:
        return effects.min_relevance(
            features_of(candidate.memo, turn.now), turn.stage.min_relevance
        )

    rules.call_for(
        memos, gathered.requests, floor=floor, concerns=partial(concerns, turn), at=turn.now
    )
    if turn.stage_number is None and CUES["asks_about_own_life"].within(turn.text):
        own = [candidate for candidate in memos if is_present(turn, candidate.memo.person_id)]
        rules.keep_nearest(own, turn.stage.min_relevance)
    return sorted(memos, key=rules.rank)


def _call_for_messages(turn: Turn, messages: list[Candidate]) -> list[Candidate]:
    """In search's order, but with the reflections that are linked to this session first."""
    for candidate in messages:
        candidate.score = candidate.hit.score if candidate.hit else 0
        # The same question, asked before, is a perfect match that answers nothing.
        is_echo = candidate.item.text == turn.text and turn.text.endswith(("?", "？"))
        if candidate.relevance >= turn.stage.min_relevance and not is_echo:
            candidate.keep(Reason.RELEVANT)
    return sorted(
        (c for c in messages if c.kept), key=lambda c: (not _is_linked(turn, c), -c.score)
    )


def _is_linked(turn: Turn, candidate: Candidate) -> bool:
    session = candidate.message.session
    return bool(turn.session and session and session.linked_session_id == turn.session.pk)


def _pick(turn: Turn, candidates: list[Candidate], deadline: Deadline) -> list[Candidate]:
    if not (llm.enabled() and turn.text and candidates):
        return candidates
    asking = deadline.start(partial(ask_picks, turn.workspace, scene_of(turn), candidates))
    if (picked := deadline.result("curation", asking)) is None:
        return candidates
    for candidate in set(candidates) - set(picked):
        candidate.drop(Reason.NOT_PICKED)
    return picked


def _place(
    turn: Turn, memos: list[Candidate], ranked: Sequence[Candidate], effects: Effects
) -> list[Candidate]:
    """Pinned memos, then the rest as the playbook arranges them."""
    pinned = [candidate for candidate in memos if candidate.is_standing]
    wanted = [candidate for candidate in ranked if candidate.is_memo]
    unused = [c for c in memos if c.reason in (Reason.IRRELEVANT, Reason.NOT_PICKED)]
    # A colleague's note in a channel is visible, but no trial of this person's tastes.
    spare = [c for c in unused if is_present(turn, c.memo.person_id)]
    placements = effects.arrange(
        [features_of(candidate.memo, turn.now) for candidate in wanted],
        [features_of(candidate.memo, turn.now) for candidate in spare],
        max(0, turn.max_memos - len(pinned)),
    )
    by_id = {candidate.item.pk: candidate for candidate in memos}
    placed = [by_id[placement.id] for placement in placements]
    for candidate, placement in zip(placed, placements, strict=True):
        if placement.reason.value != Reason.RELEVANT:
            candidate.keep(Reason(placement.reason.value))
    for candidate in set(wanted) - set(placed):
        candidate.drop(Reason.OVER_LIMIT)
    return [*pinned, *placed]


def _limit(messages: list[Candidate], limits: dict[Slot, int]) -> list[Candidate]:
    for slot, limit in limits.items():
        rules.first([candidate for candidate in messages if candidate.slot == slot], limit)
    return [candidate for candidate in messages if candidate.kept]
