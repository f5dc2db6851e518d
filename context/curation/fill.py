"""How much goes in by rank, outside the stages. Relevance decides how far down a ranking to go.

A score is search's, and means the same in every search. A relevance also allows for how many texts
were searched, so it tells whether anything bears on the turn at all.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

from context.retrieval.aim import Aim
from context.retrieval.candidates import Candidate, Slot
from context.retrieval.recall import Recall
from context.retrieval.recallable import is_present
from context.turn.cues import CUES
from context.turn.turn import Turn
from conversations.models import Message
from core.tokens import count_tokens


@dataclass(frozen=True)
class Reach:
    opens_at: float
    """No message is recalled unless the best has this relevance."""
    share: float
    """Then every message is, down to this share of the best score."""
    least_memo_score: float


REACH = {
    Aim.HISTORY: Reach(opens_at=0.3, share=0.3, least_memo_score=1.0),
    Aim.RECALL: Reach(opens_at=0.15, share=0.3, least_memo_score=0.3),
    Aim.PARTICULAR: Reach(opens_at=0.45, share=0.3, least_memo_score=2.0),
    Aim.ADVICE: Reach(opens_at=0.5, share=0.5, least_memo_score=0.0),
    Aim.QUESTION: Reach(opens_at=0.5, share=0.6, least_memo_score=1.0),
    Aim.REMARK: Reach(opens_at=0.5, share=1.0, least_memo_score=2.0),
}
LEAST_MESSAGE_SCORE = 1.5
MEMO_SHARE = 0.4
# When nothing is relevant, the nearest memos get this many tokens, with what each line adds.
IDLE_TOKENS, LINE_TOKENS = 240, 14
# What someone likes bears on a request though it shares little meaning with it.
PREFERENCE_BONUS = 1.5
PREFERENCES, PREFERENCE_SCORE, PREFERENCE_CHARACTERS = 2, 1.2, 400
# A history has many days, so each further message of one day counts for less.
SAME_DAY_PENALTY = 0.7
LAST_WORDS = 4


def nearest_memos(turn: Turn, memos: Sequence[Candidate], recall: Recall) -> list[Candidate]:
    """Those under the floor of relevance that go in all the same, best first."""
    aim = recall.aim
    scores = {c: c.match for c in memos if c.hit and c.slot != Slot.INSTRUCTION}
    least = REACH[aim].least_memo_score
    if aim != Aim.ADVICE:
        least = max(least, MEMO_SHARE * max(scores.values(), default=0))
    near = [c for c in _of_the_period(list(scores), recall) if c.is_spare and c.match >= least]
    if not aim.looks_back:
        near = [c for c in near if c.slot == Slot.MEMO and is_present(turn, c.memo.person_id)]
    near.sort(key=lambda c: -c.match - PREFERENCE_BONUS * _is_preference(turn, c, aim))
    if aim == Aim.RECALL or any(c.relevance >= turn.stage.min_relevance for c in scores):
        return near
    return _within(near, IDLE_TOKENS)


def messages(turn: Turn, allowed: Sequence[Candidate], recall: Recall) -> list[Candidate]:
    """Best first."""
    by_message = {candidate.item: candidate for candidate in allowed}
    last_time = [by_message[message] for message in recall.last_time if message in by_message]
    if recall.only_last_time:
        # How it ended, and then what they said before what the assistant did.
        earlier = sorted(last_time[LAST_WORDS:], key=lambda c: c.message.role != Message.Role.USER)
        return last_time[:LAST_WORDS] + earlier
    matched = [candidate for candidate in allowed if candidate.matched]
    ranked = _ranked(turn, _of_the_period(matched, recall), recall.aim)
    if not any(candidate.relevance >= turn.stage.min_relevance for candidate in ranked):
        ranked = last_time[: 2 * LAST_WORDS] + ranked
    return list(dict.fromkeys(_preferences(turn, matched, recall.aim) + ranked))


def _ranked(turn: Turn, matched: Sequence[Candidate], aim: Aim) -> list[Candidate]:
    reach = REACH[aim]
    if not any(candidate.relevance >= reach.opens_at for candidate in matched):
        return []
    least = max(LEAST_MESSAGE_SCORE, reach.share * max(c.match for c in matched))
    floor = turn.stage.min_relevance
    ranked = [c for c in matched if c.match >= least or c.relevance >= floor]
    ranked.sort(key=lambda candidate: -candidate.match)
    return _spread_over_days(ranked) if aim.looks_back else ranked


def _spread_over_days(ranked: Sequence[Candidate]) -> list[Candidate]:
    taken, scores = Counter[object](), {}
    for candidate in ranked:
        day = candidate.message.at.date()
        scores[candidate] = candidate.match - SAME_DAY_PENALTY * log1p(taken[day])
        taken[day] += 1
    return sorted(ranked, key=lambda candidate: -scores[candidate])


def _of_the_period(candidates: Sequence[Candidate], recall: Recall) -> Sequence[Candidate]:
    """ "What did we discuss in May?" is not about what sounds like discussing."""
    if not (recall.cues and recall.cues.is_about_a_period):
        return candidates
    dated = {c: c.hit.explanation.get("date", 0) for c in candidates if c.hit}
    least = max(LEAST_MESSAGE_SCORE, max(dated.values(), default=0) / 2)
    return [candidate for candidate, match in dated.items() if match >= least]


def _preferences(turn: Turn, matched: Sequence[Candidate], aim: Aim) -> list[Candidate]:
    """Capture misses some, so the nearest that they have stated go in as they were said."""
    near = sorted((c for c in matched if c.match >= PREFERENCE_SCORE), key=lambda c: -c.match)
    return [candidate for candidate in near if _is_preference(turn, candidate, aim)][:PREFERENCES]


def _is_preference(turn: Turn, candidate: Candidate, aim: Aim) -> bool:
    return (
        aim == Aim.ADVICE
        and candidate.item.person == turn.speaker
        and (candidate.is_memo or candidate.message.role == Message.Role.USER)
        and CUES["states_preference"].within(candidate.text[:PREFERENCE_CHARACTERS])
    )


def _within(memos: Sequence[Candidate], tokens: int) -> list[Candidate]:
    fitting = []
    for candidate in memos:
        if (size := count_tokens(candidate.text) + LINE_TOKENS) <= tokens:
            tokens -= size
            fitting.append(candidate)
    return fitting
