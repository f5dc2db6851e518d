"""Fetches the talk that "last time" points at, which shares no word with the message."""

from datetime import timedelta
from itertools import pairwise, takewhile

from django.db.models import Q

from context.turn.cues import CUES
from context.turn.turn import Turn
from conversations.models import Message
from memory.search import Hit, as_hits, names_a_topic

MOST_MESSAGES = 40
# One session may run for years. A silence this long ends one sitting of it.
PAUSE = timedelta(hours=6)


def asks_about_last_time(turn: Turn) -> bool:
    return not turn.is_staged and CUES["last_time"].within(turn.text)


def is_all_that_it_asks(text: str) -> bool:
    """True of "what did we talk about last time?", and false of "last time I saw Tom, he..."."""
    found = CUES["last_time"].find(text)
    return bool(found and not names_a_topic(found.string.replace(found[0], " ")))


def fetch_last_time(turn: Turn, recallable: Q) -> list[Hit]:
    """The latest earlier sitting in which the speaker took part, newest first."""
    messages = Message.objects.recallable_by(turn.readers).filter(recallable, at__lte=turn.now)
    if turn.session:
        messages = messages.exclude(session=turn.session, at__gt=turn.now - PAUSE)
    messages = messages.order_by("-at", "-pk")
    latest = (messages.filter(person=turn.speaker) if turn.speaker else messages).first()
    if latest is None:
        return []
    sitting = messages.filter(session=latest.session_id, at__lte=latest.at + PAUSE)
    rows = list(sitting.only("at", "audience")[:MOST_MESSAGES])
    unbroken = takewhile(lambda pair: pair[0].at - pair[1].at < PAUSE, pairwise(rows))
    return as_hits([*rows[:1], *(earlier for _, earlier in unbroken)])
