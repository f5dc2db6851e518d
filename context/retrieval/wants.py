"""Memos that a moment calls for, whether or not the message's words match them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q

from context.candidates import Reason
from context.phrases import CUES
from context.topics import names_topic
from memory.models import Memo

Kind = Memo.Kind


@dataclass(frozen=True)
class Want:
    """`condition` narrows the fetch, and `matches` has the last word."""

    kinds: tuple[str, ...]
    limit: int = 3
    reason: Reason = Reason.FAVOURED
    fact_type: str = ""
    state: str = ""
    within_days: int | None = None
    cue: str = ""
    topics: tuple[str, ...] = ()

    def condition(self, at: datetime) -> Q:
        exact = {"fact_type": self.fact_type, "state": self.state}
        condition = Q(kind__in=self.kinds, **{name: v for name, v in exact.items() if v})
        if self.within_days is not None:
            since = at - timedelta(days=self.within_days)
            condition &= Q(last_reinforced_at__gte=since) | Q(closed_at__gte=since)
        if self.topics:
            # Less its ending, so that "gardening" fetches "my garden".
            stems = (topic[: max(4, len(topic) - 3)] for topic in self.topics)
            named = [Q(text__icontains=stem) for stem in stems]
            condition &= Q(*named, Q(topics__overlap=list(self.topics)), _connector=Q.OR)
        return condition

    def matches(self, memo: Memo, at: datetime) -> bool:
        latest = max(filter(None, (memo.last_reinforced_at, memo.closed_at)))
        return (
            memo.kind in self.kinds
            and self.fact_type in ("", memo.fact_type)
            and self.state in ("", memo.state)
            and (self.within_days is None or at - latest <= timedelta(days=self.within_days))
            and (not self.cue or CUES[self.cue].within(memo.text))
            and (not self.topics or names_topic(" ".join([memo.text, *memo.topics]), self.topics))
        )


OPEN_LOOPS = Want((Kind.OPEN_LOOP,), limit=10, state=Memo.State.ACTIVE)
ABOUT_THEM = (Kind.FACT, Kind.EVENT, Kind.GRATITUDE, Kind.GOAL, Kind.NOTE)
DIET = ("allergy", "allergic", "intolerant", "coeliac", "celiac", "vegan", "vegetarian", "eat")

# What these questions need shares neither words nor meaning with them.
BY_CUE = {
    "asks_what_is_known": Want((Kind.FACT, Kind.GOAL), limit=10),
    "asks_what_to_eat": Want((Kind.FACT,), limit=5, topics=DIET),
}

BY_MODE = {
    "coach": [
        Want((Kind.GOAL,), limit=5, state=Memo.State.ACTIVE),
        Want((Kind.GOAL,), limit=2, state=Memo.State.DONE, within_days=30),
        Want((Kind.EVENT,), limit=2, within_days=30, cue="progress"),
    ],
    "support": [
        Want((Kind.GRATITUDE,), within_days=30),
        Want((Kind.EVENT,), limit=2, within_days=90, cue="good_moment"),
    ],
    "gratitude": [Want((Kind.GRATITUDE,), limit=5)],
    "reminder": [OPEN_LOOPS],
    "game": [Want((Kind.FACT,), limit=2, fact_type=Memo.FactType.HOBBY)],
}


def favoured(*, mode: str, sad: bool, favourite_topics: tuple[str, ...]) -> list[Want]:
    wants = BY_MODE.get(mode, [])
    if mode == "game" and favourite_topics:
        wants = [Want(ABOUT_THEM, limit=5, topics=favourite_topics)]
    if sad and mode != "support":
        wants = [*wants, *BY_MODE["support"]]
    return wants


def asked_for(text: str) -> list[Want]:
    return [want for cue, want in BY_CUE.items() if CUES[cue].within(text)]


def most_recent(limit: int) -> list[Want]:
    """With no text to search for."""
    kinds = tuple(kind for kind in Kind.values if kind != Kind.OPEN_LOOP)
    return [Want(kinds, limit=limit, reason=Reason.RECENT), OPEN_LOOPS]
