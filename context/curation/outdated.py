"""Finds what has stopped being true in the old words that a prompt repeats.

Search marks the message that a superseded memo came from. The assistant's echo of that message and
a summary of it have no such link, so they are matched by their words.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from context.curation.gate import Gate
from context.retrieval.candidates import Candidate
from context.retrieval.change import Change
from context.retrieval.recallable import vetoed_memos
from context.turn.turn import Turn
from conversations.models import Message
from memory.models import Memo
from memory.search.terms import terms

CHANGES_READ, CHANGES_SHOWN, CHARACTERS = 100, 5, 500


@dataclass
class Changes:
    """They are read once, and only by a turn that shows old words."""

    turn: Turn
    gate: Gate

    def stated_in(self, sentences: Iterable[str], since: datetime | None = None) -> list[Change]:
        """`since` is when they were said: words that follow a change may well describe it."""
        changes = [change for change in self._latest if since is None or change.until >= since]
        said = [set(terms(sentence)) for sentence in sentences] if changes else []
        stated = [change for change in changes if any(map(change.is_stated_by, said))]
        return [change for change in stated[:CHANGES_SHOWN] if self.gate.may_quote(change.text)]

    def stated_by(self, recalled: Candidate) -> list[Change]:
        message, hit = recalled.message, recalled.hit
        if hit and (hit.outdated or message.role == Message.Role.ASSISTANT):
            return self.stated_in([recalled.text], message.at)
        return []

    @cached_property
    def _latest(self) -> list[Change]:
        ended = Memo.objects.visible_to(self.turn.readers).filter(held_until__lte=self.turn.now)
        ended = ended.in_scope(self.turn.readers.scope)
        rows = ended.exclude(pk__in=vetoed_memos(self.turn)).order_by("-held_until", "-pk")
        fields = ("text", "person__display_name", "person__external_id", "held_until")
        return [
            Change(text, name or id or "", until.astimezone(self.turn.at.tzinfo), successor or "")
            for text, name, id, until, successor in rows.values_list(
                *fields, "superseded_by__text"
            )[:CHANGES_READ]
            if len(text) <= CHARACTERS
        ]
