"""From the change model's probabilities to what is done. Pure: when unsure, it only links."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from memory.evolution.changes.nearby import Pair
from memory.evolution.judge.verdicts import CLOSABLE_KINDS
from memory.inference.passages import Effect
from memory.search.terms import terms

SURE, SURE_DONE, UNSURE = 0.9, 0.95, 0.2
#: A short reply to what was just said can be about little else.
SURE_OF_A_REPLY = 0.75
#: What has happened stays true, whatever follows from it. But these may be plans, which move.
HAPPENINGS, SURE_OF_A_HAPPENING = ("event", "gratitude"), 0.98
#: Too unlikely for a link, but worth a second opinion. Under this, a memo is untouched.
FAINT = 0.1


class Outcome(StrEnum):
    REPLACE = "replace"
    CLOSE = "close"
    #: It ends, and nothing takes its place.
    RETRACT = "retract"
    LINK = "link"


@dataclass(frozen=True)
class Finding:
    pair: Pair
    outcome: Outcome
    confidence: float
    llm_verified: bool = False


def outcome_of(
    effects: Mapping[Effect, float], kind: str, sure: float = SURE
) -> tuple[Outcome | None, float]:
    """What to do to a memo of this kind, if anything, and how likely it is to have changed."""
    replaced, done, denied = (effects[e] for e in (Effect.UPDATE, Effect.DONE, Effect.WRONG))
    ended = replaced + done + denied
    if kind in HAPPENINGS:
        replaced = replaced if replaced >= SURE_OF_A_HAPPENING else 0
    elif kind not in CLOSABLE_KINDS:
        replaced += done
    elif done >= SURE_DONE:
        return Outcome.CLOSE, done
    if replaced + denied >= sure:
        return Outcome.RETRACT if denied > replaced else Outcome.REPLACE, ended
    changed = ended + effects[Effect.PARTIAL]
    return Outcome.LINK if changed >= UNSURE else None, changed


def replaces(effects: Mapping[Effect, float]) -> float:
    return effects[Effect.UPDATE] + effects[Effect.DONE]


def only_denies(statement: str, findings: Iterable[Finding]) -> bool:
    """Once "I live in Leeds" is retracted, "I don't live in Leeds" is not worth a memo."""
    retracted = (f.pair.memo.text for f in findings if f.outcome is Outcome.RETRACT)
    return any(not set(terms(memo)).isdisjoint(terms(statement)) for memo in retracted)
