"""Picks among the candidates. No other module changes one: they say, and this one does.

Vetoes come first, so neither a model nor a playbook can undo one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from context.curation import fill, rank
from context.curation.gate import Gate
from context.curation.later import later_words, replaced_texts
from context.curation.llm import ask_picks
from context.curation.outdated import Changes
from context.retrieval.candidates import VETOES, Candidate, Reason, Slot
from context.retrieval.gather import Gathered
from context.retrieval.plan import scene_of
from context.retrieval.recallable import is_present
from context.turn.deadline import Deadline
from context.turn.turn import Turn
from core import llm
from playbooks.effects import Effects
from playbooks.selectors import features_of

MAX_OPEN_LOOPS = 10
ALWAYS = (Reason.STANDING, Reason.ESSENTIAL)


@dataclass(frozen=True)
class Curated:
    """Each list is best first."""

    instructions: list[Candidate]
    essentials: list[Candidate]
    open_loops: list[Candidate]
    memos: list[Candidate]
    recalled: list[Candidate]

    @property
    def all_memos(self) -> list[Candidate]:
        """Each once: an essential that matches the message is in `memos` too."""
        groups = (self.instructions, self.essentials, self.open_loops, self.memos)
        return list(dict.fromkeys(candidate for group in groups for candidate in group))


def curate(
    turn: Turn, gathered: Gathered, gate: Gate, effects: Effects, deadline: Deadline
) -> Curated:
    candidates = gathered.candidates
    for candidate, reason in gate.vetoes(candidates).items():
        candidate.drop(reason)
    allowed = [candidate for candidate in candidates if candidate.reason not in VETOES]
    for candidate in allowed:
        candidate.score = rank.score(candidate, turn.now)
    memos = _call_for_memos(turn, [c for c in allowed if c.is_memo], gathered, effects)
    called = [candidate for candidate in memos if candidate.kept]
    essentials = _call_for_essentials(memos)
    messages = _call_for_messages(turn, [c for c in allowed if not c.is_memo], gathered)
    optional = [c for c in called if c.slot == Slot.MEMO and c.reason not in ALWAYS]
    ranked = _pick(turn, [*optional, *messages], deadline)
    placed = _place(turn, [c for c in memos if c.slot == Slot.MEMO], ranked, effects)
    recalled = _with_other_halves([c for c in ranked if not c.is_memo], gathered)
    instructions = [c for c in memos if c.slot == Slot.INSTRUCTION]
    loops = [c for c in memos if c.slot == Slot.OPEN_LOOP and c.kept]
    curated = Curated(
        instructions=sorted(instructions, key=rank.instruction_order),
        essentials=essentials,
        open_loops=_first(sorted(loops, key=rank.urgency), MAX_OPEN_LOOPS),
        memos=_with_called_essentials(placed, called, turn.max_memos),
        recalled=_limit(recalled, gathered.limits),
    )
    shown = [*curated.all_memos, *curated.recalled]
    for candidate, words in later_words(turn, shown, gate).items():
        candidate.later = words
    for candidate, text in replaced_texts(turn, shown, gate).items():
        candidate.replaces = text
    return curated


def mark_outdated(curated: Curated, changes: Changes) -> None:
    marked = {c.item.pk: c for c in curated.recalled if c.hit and c.hit.outdated}
    for pk, stated in changes.in_messages(list(marked)).items():
        marked[pk].changes = stated


def keep_fitted(
    curated: Curated, *, in_block: Collection[object], in_history: Collection[object]
) -> Curated:
    """What is left once the budget has had its say."""

    def fitted(candidates: list[Candidate]) -> list[Candidate]:
        for candidate in candidates:
            if candidate.item not in in_block:
                candidate.drop(Reason.IN_HISTORY if candidate.item in in_history else Reason.BUDGET)
        return [candidate for candidate in candidates if candidate.kept]

    return Curated(**{name: fitted(group) for name, group in vars(curated).items()})


def _call_for_memos(
    turn: Turn, memos: list[Candidate], gathered: Gathered, effects: Effects
) -> list[Candidate]:
    for candidate, reason in rank.requested_memos(turn, memos, gathered.requests):
        if candidate.is_spare:
            candidate.keep(reason)
    for candidate in rank.relevant_memos(turn, [c for c in memos if c.is_spare], effects):
        candidate.keep(Reason.RELEVANT)
    called = sorted(memos, key=rank.memo_order)
    room = turn.max_memos - sum(c.kept and c.slot == Slot.MEMO and not c.essential for c in memos)
    nearest = (
        [] if turn.is_staged else fill.nearest_memos(turn, memos, gathered.recall)[: max(0, room)]
    )
    for candidate in nearest:
        candidate.keep(Reason.NEAREST)
    return [candidate for candidate in called if candidate not in nearest] + nearest


def _call_for_essentials(memos: list[Candidate]) -> list[Candidate]:
    essentials, surplus = rank.essentials([candidate for candidate in memos if candidate.essential])
    for candidate in essentials:
        if not candidate.is_standing:
            candidate.keep(Reason.ESSENTIAL)
    for candidate in surplus:
        if not candidate.kept:
            candidate.drop(Reason.OVER_LIMIT)
    return essentials


def _with_called_essentials(
    placed: list[Candidate], called: list[Candidate], limit: int
) -> list[Candidate]:
    """A program that reads only `memos` still finds the allergy that it asks about."""
    memos = list(placed)
    for place, candidate in enumerate(c for c in called if c.slot == Slot.MEMO):
        if candidate.reason == Reason.ESSENTIAL and len(memos) < limit:
            memos.insert(place, candidate)
    return memos


def _call_for_messages(
    turn: Turn, messages: list[Candidate], gathered: Gathered
) -> list[Candidate]:
    messages = [
        c for c in messages if c.item in gathered.recall.answers or not rank.is_echo(turn, c)
    ]
    if turn.is_staged:
        called = rank.relevant_messages(turn, messages)
    else:
        called = fill.messages(turn, messages, gathered.recall)
    for candidate in called:
        if candidate.item in gathered.recall.last_time:
            candidate.keep(Reason.LAST_TIME)
        else:
            is_relevant = candidate.relevance >= turn.stage.min_relevance
            candidate.keep(Reason.RELEVANT if is_relevant else Reason.NEAREST)
    return rank.linked_first(turn, called)


def _with_other_halves(messages: list[Candidate], gathered: Gathered) -> list[Candidate]:
    """An answer comes after its question, and stays out if that does."""
    found = {candidate.item: candidate for candidate in gathered.candidates}
    whole: list[Candidate] = []
    for candidate in messages:
        question = found.get(gathered.recall.questions.get(candidate.item))  # type: ignore[arg-type]
        answer = found.get(gathered.recall.answers.get(candidate.item))  # type: ignore[arg-type]
        if question and question.reason in VETOES:
            candidate.drop(question.reason)
            continue
        candidate.question = candidate.question or question
        if answer and answer.reason not in VETOES:
            answer.question = answer.question or candidate
        whole += [c for c in (question, candidate, answer) if c and c.reason not in VETOES]
    for candidate in whole:
        if not candidate.kept and candidate.reason not in VETOES:
            candidate.keep(Reason.EXCHANGE)
    return [candidate for candidate in dict.fromkeys(whole) if candidate.kept]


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
        _first([candidate for candidate in messages if candidate.slot == slot], limit)
    return [candidate for candidate in messages if candidate.kept]


def _first(candidates: Sequence[Candidate], limit: int) -> list[Candidate]:
    """Keep this many. Standing memos take their places, but are never cut."""
    for candidate in candidates[limit:]:
        if not candidate.is_standing:
            candidate.drop(Reason.OVER_LIMIT)
    return [candidate for candidate in candidates if candidate.kept]
