"""Searches for a turn, and adds what the matches lead to: successors, other names, other halves."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from context.retrieval import last_time, recallable
from context.retrieval.aim import Aim, aim_of
from context.retrieval.exchanges import other_halves
from context.retrieval.other_names import by_other_names
from context.retrieval.successors import with_successors
from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.models import Message
from memory.models import Memo
from memory.search import Cues, Hit, Query, search

HITS_OF_EACH_TYPE = 20
# Few enough that search offers somewhat more than the prompt will take.
TOKENS_FOR_A_TERM = 2


@dataclass(frozen=True)
class Recall:
    aim: Aim = Aim.REMARK
    texts: list[str] = field(default_factory=list)
    """What was searched for."""
    cues: Cues | None = None
    matches: list[Hit] = field(default_factory=list)
    others: list[Hit] = field(default_factory=list)
    """The messages that the next three fields name."""
    questions: dict[Memo | Message, Memo | Message] = field(default_factory=dict)
    answers: dict[Memo | Message, Memo | Message] = field(default_factory=dict)
    last_time: list[Memo | Message] = field(default_factory=list)
    only_last_time: bool = False
    degraded: list[str] = field(default_factory=list)

    @property
    def is_wide(self) -> bool:
        """Whether the answer may be spread over many messages, so that no count should cap them."""
        return self.aim.looks_back or self.only_last_time


def recall_for(turn: Turn, depth: Depth, queries: list[str], *, other_sessions: bool) -> Recall:
    if (query := _query(turn, depth, other_sessions=other_sessions)) is None:
        return Recall()
    texts = [turn.text, *queries]
    results = [search(turn.readers, replace(query, text=text)) for text in texts]
    if other := by_other_names(turn.text, _best(results), turn.speaker):
        texts.append(other)
        results.append(search(turn.readers, replace(query, text=other)))
    matches = _best(results)
    if depth.leaves_session:
        matches = _best([with_successors(turn, matches)])
    aim = aim_of(turn.text, results[0].cues)
    messages = [hit for hit in matches if isinstance(hit.item, Message)]
    halves = other_halves(turn, messages, aim, query.messages)
    asks = depth.leaves_session and last_time.asks_about_last_time(turn)
    sitting = last_time.fetch_last_time(turn, query.messages) if asks else []
    return Recall(
        aim=aim,
        texts=texts,
        cues=results[0].cues,
        matches=matches,
        others=[*halves.questions.values(), *halves.answers.values(), *sitting],
        questions={hit.item: other.item for hit, other in halves.questions.items()},
        answers={hit.item: other.item for hit, other in halves.answers.items()},
        last_time=[hit.item for hit in sitting],
        only_last_time=bool(sitting) and not queries and last_time.is_all_that_it_asks(turn.text),
        degraded=[step for found in results for step in found.degraded],
    )


def _query(turn: Turn, depth: Depth, *, other_sessions: bool) -> Query | None:
    has_older = turn.history.recall_up_to is not None
    if not turn.text or not (depth.leaves_session or (depth == Depth.MINIMAL and has_older)):
        return None
    tokens = min(turn.policy.retrieved_tokens, turn.policy.budget_for(turn.request.budget))
    return Query(
        text=turn.text,
        limit=max(HITS_OF_EACH_TYPE, turn.max_memos),
        limit_per_type=True,
        room=0 if turn.is_staged else tokens // TOKENS_FOR_A_TERM,
        types=("message", "memo") if depth.leaves_session else ("message",),
        statuses=(Memo.Status.ACTIVE, Memo.Status.SUPERSEDED),
        at=turn.at,
        person=turn.speaker,
        messages=recallable.recallable_messages(turn, depth, other_sessions=other_sessions),
        memos=recallable.recallable_memos(turn),
    )


def _best(searches: Iterable[Iterable[Hit]]) -> list[Hit]:
    """Each text once, with the best score that any search gave it."""
    best: dict[Memo | Message, Hit] = {}
    for hit in sorted((hit for hits in searches for hit in hits), key=lambda hit: -hit.score):
        best.setdefault(hit.item, hit)
    return list(best.values())
