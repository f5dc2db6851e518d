"""Gathers a turn's candidates from every source, each once and with its relevance."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from context.retrieval.candidates import Candidate, Slot, slot_of
from context.retrieval.essentials import fetch_essentials
from context.retrieval.fetch_requests import (
    FetchRequest,
    asked_for,
    favoured,
    fetch_for_playbook,
    fetch_requested,
    most_recent,
)
from context.retrieval.overview import fetch_overview
from context.retrieval.plan import RetrievalPlan
from context.retrieval.recall import Recall, recall_for
from context.retrieval.replay import as_known_then
from context.retrieval.standing import fetch_standing
from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.models import Message, Session
from core.errors import Unavailable
from memory.loops.timing import as_of
from memory.models import Memo
from memory.search import memo_relevance
from playbooks.effects import Effects

FROM_THIS_SESSION = 5
REFLECTIONS = 3


@dataclass(frozen=True)
class Gathered:
    candidates: list[Candidate]
    requests: list[FetchRequest]
    limits: dict[Slot, int]
    unfetched: int
    """Standing memos that ranked too low to be loaded."""
    recall: Recall


def gather(turn: Turn, depth: Depth, plan: RetrievalPlan, effects: Effects) -> Gathered:
    requests = _requests(turn, plan) if depth.leaves_session else []
    limits = _limits(turn, plan)
    with_due = depth.leaves_session and turn.switches.cross_session_recall
    fetched, unfetched = fetch_standing(turn, with_due=with_due)
    if depth.leaves_session:
        fetched += fetch_overview(turn) if turn.asks_for_overview else []
        fetched += [*fetch_requested(turn, requests), *fetch_for_playbook(turn, effects)]
    found: dict[Memo | Message, Candidate] = {}
    for candidate in fetched:
        found.setdefault(candidate.item, candidate)
    recall = recall_for(turn, depth, plan.queries, other_sessions=limits[Slot.OTHER_SESSION] > 0)
    _merge(found, recall, turn.session)
    if recall.texts and not recall.degraded:
        recall = replace(recall, degraded=_rate_unmatched(found, recall.texts))
    for candidate in fetch_essentials(turn, depth):
        known = found.get(candidate.item, candidate)
        found[candidate.item] = replace(known, essential=candidate.essential)
    if not turn.is_staged and depth.leaves_session and recall.is_wide:
        limits = {Slot.REFLECTION: REFLECTIONS}
    candidates = as_known_then(turn, found.values()) if turn.request.replay else found.values()
    return Gathered(_as_of_now(turn, candidates), requests, limits, unfetched, recall)


def _as_of_now(turn: Turn, candidates: Iterable[Candidate]) -> list[Candidate]:
    """By the turn's own time a series has moved on, and an appointment may have passed."""
    current = []
    for candidate in candidates:
        if candidate.is_memo and (memo := as_of(candidate.memo, turn.now)) is not candidate.memo:
            slot = candidate.slot if candidate.slot == Slot.INSTRUCTION else slot_of(memo)
            candidate = replace(candidate, item=memo, slot=slot)
        if not candidate.is_memo or candidate.memo.status == Memo.Status.ACTIVE:
            current.append(candidate)
    return current


def _requests(turn: Turn, plan: RetrievalPlan) -> list[FetchRequest]:
    preferences = turn.alone.preferences if turn.alone else {}
    topics = tuple(preferences.get("favourite_topics") or ())
    requests = [*plan.requests, *favoured(mode=turn.mode, sad=turn.is_sad, favourite_topics=topics)]
    return [*requests, *(asked_for(turn.text) if turn.text else most_recent(turn.max_memos))]


def _limits(turn: Turn, plan: RetrievalPlan) -> dict[Slot, int]:
    explicit = any(reference.explicit for reference in plan.references)
    others = turn.stage.messages_from_other_sessions(
        turn=turn.history.turn, explicit_reference=explicit
    )
    return {
        Slot.THIS_SESSION: FROM_THIS_SESSION,
        Slot.OTHER_SESSION: others,
        Slot.REFLECTION: REFLECTIONS,
    }


def _merge(found: dict[Memo | Message, Candidate], recall: Recall, session: Session | None) -> None:
    for hits, matched in ((recall.matches, True), (recall.others, False)):
        for hit in hits:
            known = found.get(hit.item) or Candidate(hit.item, _slot(hit.item, session))
            if known.hit is None:
                found[hit.item] = replace(known, hit=hit, relevance=hit.relevance, matched=matched)


def _slot(item: Memo | Message, session: Session | None) -> Slot:
    if isinstance(item, Memo):
        return slot_of(item)
    if item.session is None:
        return Slot.OTHER_SESSION
    if item.session == session:
        return Slot.THIS_SESSION
    return Slot.REFLECTION if item.session.kind == Session.Kind.REFLECTION else Slot.OTHER_SESSION


def _rate_unmatched(found: dict[Memo | Message, Candidate], texts: list[str]) -> list[str]:
    unrated = [c for c in found.values() if c.hit is None and not c.kept]
    if not unrated:
        return []
    try:
        relevances = memo_relevance([candidate.memo for candidate in unrated], texts).max(axis=1)
    except Unavailable:
        return ["embedder"]
    for candidate, relevance in zip(unrated, relevances, strict=True):
        found[candidate.item] = replace(candidate, relevance=float(relevance))
    return []
