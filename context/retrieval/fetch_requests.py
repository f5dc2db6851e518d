"""Memos that a moment calls for, whether or not the message's words match them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q

from context.retrieval import recallable
from context.retrieval.candidates import Candidate, Reason, slot_of
from context.turn.cues import CUES
from context.turn.subjects import names_topic
from context.turn.turn import Turn
from memory.models import Memo
from playbooks.effects import Effects
from playbooks.selectors import wanted_memos

Kind = Memo.Kind
EACH_KIND = 20


@dataclass(frozen=True)
class FetchRequest:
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


OPEN_LOOPS = FetchRequest((Kind.OPEN_LOOP,), limit=10, state=Memo.State.ACTIVE)
ABOUT_THEM = (Kind.FACT, Kind.EVENT, Kind.GRATITUDE, Kind.GOAL, Kind.NOTE)
DIET = ("allergy", "allergic", "intolerant", "coeliac", "celiac", "vegan", "vegetarian", "eat")

# What these questions need shares neither words nor meaning with them.
BY_CUE = {
    "asks_what_is_known": OPEN_LOOPS,
    "asks_what_to_eat": FetchRequest((Kind.FACT,), limit=5, topics=DIET),
}

BY_MODE = {
    "coach": [
        FetchRequest((Kind.GOAL,), limit=5, state=Memo.State.ACTIVE),
        FetchRequest((Kind.GOAL,), limit=2, state=Memo.State.DONE, within_days=30),
        FetchRequest((Kind.EVENT,), limit=2, within_days=30, cue="progress"),
    ],
    "support": [
        FetchRequest((Kind.GRATITUDE,), within_days=30),
        FetchRequest((Kind.EVENT,), limit=2, within_days=90, cue="good_moment"),
    ],
    "gratitude": [FetchRequest((Kind.GRATITUDE,), limit=5)],
    "reminder": [OPEN_LOOPS],
    "game": [FetchRequest((Kind.FACT,), limit=2, fact_type=Memo.FactType.HOBBY)],
}


def favoured(*, mode: str, sad: bool, favourite_topics: tuple[str, ...]) -> list[FetchRequest]:
    requests = BY_MODE.get(mode, [])
    if mode == "game" and favourite_topics:
        requests = [FetchRequest(ABOUT_THEM, limit=5, topics=favourite_topics)]
    if sad and mode != "support":
        requests = [*requests, *BY_MODE["support"]]
    return requests


def asked_for(text: str) -> list[FetchRequest]:
    return [request for cue, request in BY_CUE.items() if CUES[cue].within(text)]


def most_recent(limit: int) -> list[FetchRequest]:
    """With no text to search for."""
    kinds = tuple(kind for kind in Kind.values if kind != Kind.OPEN_LOOP)
    return [FetchRequest(kinds, limit=limit, reason=Reason.RECENT), OPEN_LOOPS]


def fetch_requested(turn: Turn, requests: Sequence[FetchRequest]) -> list[Candidate]:
    """One query, however many requests there are."""
    if not requests:
        return []
    usable = recallable.usable_memos(turn.readers).filter(recallable.recallable_memos(turn))
    latest = usable.order_by("-last_reinforced_at", "-pk")
    first, *rest = (
        latest.filter(request.condition(turn.now), subject_of(turn, request))[
            : max(EACH_KIND, request.limit)
        ]
        for request in dict.fromkeys(requests)
    )
    return [
        Candidate(memo, slot_of(memo)) for memo in (first.union(*rest, all=True) if rest else first)
    ]


def fetch_for_playbook(turn: Turn, effects: Effects) -> list[Candidate]:
    if not (effects.wanted or effects.probes):
        return []
    eligible = recallable.usable_memos(turn.readers).filter(
        recallable.recallable_memos(turn),
        recallable.close_to(recallable.present(turn)),
        ~Q(kind=Memo.Kind.BOUNDARY),
    )
    return [Candidate(memo, slot_of(memo)) for memo in wanted_memos(eligible, effects, turn.now)]


def subject_of(turn: Turn, request: FetchRequest) -> Q:
    """A colleague's goals, told in a channel, are visible but no part of this person's coaching."""
    return (
        recallable.close_to(recallable.present(turn))
        if _reaches_others(request)
        else recallable.about(recallable.present(turn))
    )


def concerns(turn: Turn, memo: Memo, request: FetchRequest) -> bool:
    """`subject_of`, for a row already loaded."""
    shared_by_name = memo.audience.people is not None
    return recallable.is_present(turn, memo.person_id) or (
        _reaches_others(request) and shared_by_name
    )


def _reaches_others(request: FetchRequest) -> bool:
    return request.reason == Reason.PLANNED or request.kinds == (Kind.OPEN_LOOP,)
