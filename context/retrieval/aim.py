"""What a message wants of memory, which decides how much is recalled for it."""

from enum import StrEnum

import regex

from context.turn.cues import CUES, is_question
from memory.search import Cues

EDGE = 500
NAME = regex.compile(r"(?<=[\w,] )\p{Lu}\p{Ll}")


class Aim(StrEnum):
    HISTORY = "history"
    """How something went, in what order, or what happened in a period."""
    RECALL = "recall"
    """A question about the people here, or about what was said."""
    PARTICULAR = "particular"
    """A question that names something, counts or is in the past tense, and so may be either."""
    ADVICE = "advice"
    """A request whose answer should suit the person."""
    QUESTION = "question"
    """Any other question, which is most often about the world."""
    REMARK = "remark"

    @property
    def looks_back(self) -> bool:
        return self in (Aim.HISTORY, Aim.RECALL, Aim.PARTICULAR)


def aim_of(text: str, cues: Cues | None) -> Aim:
    """`cues` are search's, which knows the speakers' names. It has none if it had no texts."""
    # Of a pasted document, the ask is at the start or the end.
    text = text if len(text) <= 2 * EDGE else f"{text[:EDGE]}\n{text[-EDGE:]}"
    asks = is_question(text)
    if cues and (cues.asks_for_history or cues.is_about_a_period):
        return Aim.HISTORY
    if CUES["asks_about_our_talk"].within(text) or (cues and asks and cues.wants_assistant):
        return Aim.RECALL
    if CUES["asks_for_advice"].within(text) and not (cues and cues.name_terms and asks):
        return Aim.ADVICE
    if CUES["asks_about_own_life"].within(text) or (cues and asks and cues.name_terms):
        return Aim.RECALL
    if asks and (NAME.search(text) or CUES["asks_for_particulars"].within(text)):
        return Aim.PARTICULAR
    return Aim.QUESTION if asks else Aim.REMARK
