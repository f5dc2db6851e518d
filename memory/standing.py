"""Whether something that was said may still be shown as true. Every reader asks here.

A statement is one row of `Reinforcement`, and has one standing:

- current;
- outdated, once its memo is superseded, archived on request or edited to say something else. It is
  still recalled, marked. `Reinforcement.objects.outdated()` is the rule;
- withdrawn. Its row is deleted, and its message deleted or withheld: see withdrawal.py.

The assistant's echoes of a statement share its standing. They are found when it changes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from conversations.audiences import ANY_READERS, Readers
from conversations.models import Message
from core.language.folding import fold
from core.prepared import AnyOf, Param, prepared
from memory.echoes import Original, echoes_of
from memory.models import Memo, MemoChange, Reinforcement
from memory.search.terms import terms
from memory.text_edits import WORD
from memory.withholding import holding_any

#: A memo that was made longer than this after it was said came in a past history.
LONGEST_LAG = timedelta(hours=1)


@dataclass(frozen=True)
class Outdated:
    """A statement that no longer holds, as far as some readers may know of it."""

    message: int
    memo: Memo
    #: Empty if they may see only the memo's present wording.
    text: str
    since: datetime
    edited: bool

    @property
    def successor(self) -> str:
        if self.edited:
            return self.memo.text
        return self.memo.superseded_by.text if self.memo.superseded_by else ""


def outdated_in(messages: Iterable[int], readers: Readers, at: datetime) -> list[Outdated]:
    """What these messages state or echo that had stopped being true by then, latest first."""
    ids = list(messages)
    found = [
        _as_known_to(readers, row)
        for link in ("message", "echoes")
        for row in _outdated_by_way_of(link).all(**readers.params, messages=ids, at=at)
    ]
    return sorted(found, key=lambda outdated: (outdated.since, outdated.memo.pk), reverse=True)


@prepared
def _outdated_by_way_of(link: str) -> QuerySet[Reinforcement]:
    return (
        Reinforcement.objects.outdated(Param("at"))
        .filter(memo__in=Memo.objects.visible_to(ANY_READERS))
        .select_related("memo__person", "memo__source_audience", "memo__superseded_by")
        .annotate(stated_in=F(link))
        .filter(AnyOf(F("stated_in"), Param("messages")))
    )


def record_edit(memo: Memo) -> None:
    """The memo's new text is its editor's own statement, which outranks those before it."""
    wording, now = WORD.findall(fold(memo.text)), timezone.now()
    rows = memo.reinforcements.values_list("pk", "statement")
    same = [pk for pk, statement in rows if WORD.findall(fold(statement)) == wording]
    memo.reinforcements.filter(pk__in=same).update(outdated_at=None, outdated_by="")
    memo.reinforcements.current().exclude(pk__in=same).update(
        outdated_at=now, outdated_by=Reinforcement.Cause.EDIT
    )
    memo.reinforcements.create(
        type=Reinforcement.Type.EDIT,
        statement=memo.text,
        person=memo.person,
        said_at=now,
        shapes_text=True,
        topics=memo.topics,
        attribute_keys=memo.attribute_keys,
    )
    link_echoes(memo)


def record_merge(memo: Memo) -> None:
    """Its statements are about to join another memo, which must not make them current."""
    if ended := memo.ended_at:
        memo.reinforcements.current().update(
            outdated_at=ended, outdated_by=Reinforcement.Cause.MERGE
        )


def link_echoes(memo: Memo) -> None:
    """Call it when the memo ends or is edited. It is safe to call again."""
    statements = list(memo.reinforcements.outdated().order_by("pk"))
    if not statements:
        return
    # A merged statement keeps its echoes: they were found by the times of a memo that is gone.
    own = memo.reinforcements.exclude(outdated_by=Reinforcement.Cause.MERGE)
    Reinforcement.echoes.through.objects.filter(reinforcement__in=own).delete()
    whole = Original.of(memo)
    # One row stands for all that have its wording.
    wordings = {text: row for row in statements for text in row.wordings}
    for text, row in wordings.items():
        successor = memo if row.outdated_at else memo.superseded_by
        changed = set(terms(text)).difference(terms(successor.text)) if successor else None
        until = None if whole.overheard_by else _repeated_until(row, memo)
        echoes = echoes_of(replace(whole, text=text, until=until, changed=changed or None))
        if echoes and successor and successor != memo:
            # The answer to a correction may name what it corrects, and bear the same time.
            answers = Message.objects.answering(Original.of(successor).sources)
            new = set(terms(successor.text)).difference(terms(text))
            echoes -= holding_any(list(answers.values_list("pk", flat=True)), new)
        row.echoes.add(*echoes)


def _repeated_until(row: Any, memo: Memo) -> datetime | None:
    """The last time at which the assistant may have been given these words as true."""
    since: datetime = row.since
    if row.message and row.message.revision:
        return None  # An edited message keeps its time, which may be long before its words'.
    if since == memo.held_until and memo.created_at < memo.held_from + LONGEST_LAG:
        # It was in prompts until the change was noticed, which is some time after it was said.
        endings = memo.history.filter(action=MemoChange.Action.SUPERSEDED)
        return max([since, *endings.values_list("at", flat=True)])
    return since


def _as_known_to(readers: Readers, row: Any) -> Outdated:
    text = row.memo.text
    if row.outdated_at:
        text = row.statement if row.memo.source_audience.covers(readers) else ""
    edited = row.outdated_by == Reinforcement.Cause.EDIT
    return Outdated(row.stated_in, row.memo, text, row.since, edited)
