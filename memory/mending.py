"""Keep a memo through a change to its message, if someone has set something on it.

Any other memo is simply withdrawn and captured again, which would lose an id, a pin, sharing,
metadata or an edit.
"""

from dataclasses import dataclass
from datetime import UTC

from django.db.models import Q, QuerySet

from conversations.audiences import intersection
from conversations.models import Message
from memory import lifecycle
from memory.capture import describe
from memory.evolution.judge import attribute_keys
from memory.history import Cause, record, wipe_wording
from memory.models import Memo, MemoChange, Reinforcement
from memory.text_edits import TextEdit

Action = MemoChange.Action
SET_BY_HAND = (
    Q(memo__pinned=True)
    | ~Q(memo__metadata={})
    | Q(memo__retired_at__isnull=False)
    | Q(memo__history__action__in=[Action.EDITED, Action.MERGED, Action.RESOLVED])
    | Q(memo__state=Memo.State.DONE, memo__closed_by=None)
    # Nothing would supersede it a second time.
    | Q(memo__status=Memo.Status.SUPERSEDED, memo__superseded_by=None)
)


@dataclass(frozen=True)
class Mending:
    """`message` is as it is about to be saved. The caller holds the memos' locks."""

    message: Message
    edit: TextEdit

    def keep(self, statements: QuerySet[Reinforcement]) -> list[int]:
        """Of those that the message made or that lean on it, the ones that it still bears out."""
        rows = statements.filter(SET_BY_HAND).distinct().order_by("pk")
        return [row.pk for row in rows if self._follow(row)]

    def _follow(self, row: Reinforcement) -> bool:
        memo = row.memo
        others = memo.reinforcements.exclude(pk=row.pk).exclude(type=Reinforcement.Type.EDIT)
        is_only_source = row.message_id == self.message.pk and not others.exists()
        # New facts are for evolution to judge, unless this memo has nothing else to stand on.
        may_change = is_only_source and not (row.outdated_at or memo.ended_at)
        statement = self.edit.apply(row.statement, typos_only=not may_change)
        text: str | None = memo.text
        if row.shapes_text and not memo.reinforcements.edits().filter(statement=text).exists():
            text = self.edit.apply(memo.text, typos_only=not may_change)
        if not (statement and text):
            return False
        if not self.message.audience.covers(memo.source_audience) and not (
            is_only_source and self._narrow(memo)
        ):
            return False
        if statement != row.statement:
            _restate(row, statement, text)
        return True

    def _narrow(self, memo: Memo) -> bool:
        sources = intersection(memo.source_audience, self.message.audience)
        if sources.people == []:
            return False
        memo.audience = intersection(memo.audience, self.message.audience)
        memo.source_audience = sources
        memo.save(update_fields=["audience", "source_audience"])
        for predecessor in memo.predecessors.all():
            if not sources.covers(predecessor.audience):
                lifecycle.lose_successor(predecessor, memo)
        lifecycle.drop_conflicts(lifecycle.open_conflicts([memo.pk]))
        record(memo, Action.REBUILT, Cause("Its message was unshared."))
        lifecycle.announce(memo)
        return True


def _restate(row: Reinforcement, statement: str, text: str) -> None:
    memo = row.memo
    at = row.said_at.astimezone(memo.person.zone if memo.person else UTC)
    was, now = describe(row.statement, at, memo.kind), describe(statement, at, memo.kind)
    row.statement, row.topics = statement, list(now.topics)
    row.attribute_keys = sorted(attribute_keys(statement))
    row.save()
    row.vectors.all().delete()
    wipe_wording([memo.pk])
    reason = "Its message was edited."
    if text != memo.text:
        reason += lifecycle.reword(memo, text)
        memo.attribute_keys = sorted(attribute_keys(text))
        memo.topics = [
            *(t for t in memo.topics if t not in (*was.topics, *now.topics)),
            *now.topics,
        ]
        memo.due_at = now.due_at if memo.due_at == was.due_at else memo.due_at
        memo.save()
    record(memo, Action.REBUILT, Cause(reason))
    lifecycle.announce(memo)
