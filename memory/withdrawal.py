"""Take out of memory what came from messages or people that are being withdrawn."""

from collections.abc import Collection

from django.db.models import F, Q, QuerySet

from conversations.models import Audience, Message, Person
from conversations.services import withhold_messages
from core.models import Workspace
from memory import lifecycle, standing
from memory.history import Cause, record, wipe_caused_by, wipe_wording
from memory.jobs import capture_messages
from memory.locks import lock_memos
from memory.mending import Mending
from memory.models import Capture, LaterLink, Memo, MemoChange, Reinforcement
from memory.recapture.requests import keep_survivors
from memory.search.terms import terms
from memory.subscriptions import prune_subscriptions
from memory.text_edits import TextEdit
from memory.withholding import holding_any, repeats_of_messages, repeats_of_statements, seen_beyond

BATCH = 200


def withdraw_messages(
    workspace: Workspace, ids: Collection[int], *, among: QuerySet[Message]
) -> None:
    """They are being deleted, as the rest of `among` will be."""
    withhold_messages(workspace=workspace, ids=repeats_of_messages(ids, among))
    _lock_derived(ids)
    if len(ids) == 1:
        # A reply that was being made from one of its memos has been stored by now.
        withhold_messages(workspace=workspace, ids=repeats_of_messages(ids, among))
    _withdraw(workspace, ids, _anchors_from(ids))


def withdraw_for_change(message: Message) -> None:
    """It is about to be saved with other words or another audience, and captured again."""
    ids = [message.pk]
    edit = TextEdit(Message.objects.get(pk=message.pk).text, message.text)
    repeats = repeats_of_messages(ids)
    stale = holding_any(repeats, edit.altered_terms)
    if not message.audience.covers(Audience.objects.get(messages=message)):
        stale |= seen_beyond(repeats, message.audience)
    withhold_messages(workspace=message.workspace, ids=stale)
    _lock_derived(ids)
    kept = Mending(message, edit).keep(_anchors_from(ids))
    _withdraw(message.workspace, ids, _anchors_from(ids).exclude(pk__in=kept))


def _lock_derived(ids: Collection[int]) -> None:
    keep_survivors([*ids, *_messages_of(_anchors_from(ids))])
    # Memos before anchors: a reply that is joining one of them now will have leaned on these.
    _lock(list(_anchors_from(ids).values_list("memo", flat=True)))


def _withdraw(workspace: Workspace, ids: Collection[int], anchors: QuerySet[Reinforcement]) -> None:
    _drop_anchors(workspace, anchors.exclude(pk__in=_corrected_repeats(anchors, ids)))
    _reopen(ids)
    _reinstate_denied(ids)
    LaterLink.objects.filter(message__in=ids).delete()
    wipe_caused_by(ids)
    Capture.objects.filter(message__in=ids).delete()


def _corrected_repeats(anchors: QuerySet[Reinforcement], ids: Collection[int]) -> list[int]:
    """Replies that said the same in their own words, of a memo since edited or archived.

    They stay as they are. Captured again, they would come back as new and current.
    """
    corrected = Q(outdated_at__isnull=False) | Q(memo__retired_at__isnull=False)
    replies = anchors.filter(corrected, message__text__contains=F("statement"))
    if not (rows := list(replies.exclude(message__in=ids).values_list("pk", "statement"))):
        return []
    withdrawn = anchors.filter(message__in=ids).values_list("statement", flat=True)
    said = set(terms(" ".join(withdrawn)))
    return [pk for pk, statement in rows if not said.isdisjoint(terms(statement))]


def withdraw_person(person: Person) -> None:
    """What is left once their messages are gone: statements that clients wrote about them."""
    while withdraw_some_of_person(person):
        pass


def withdraw_some_of_person(person: Person) -> bool:
    """One batch of that. False if there was nothing left."""
    theirs = Reinforcement.objects.filter(person=person)
    if ids := list(theirs.order_by("memo").values_list("memo", flat=True)[:BATCH]):
        _withhold_echoes(person, theirs.filter(memo__in=ids))
        wipe_wording(_lock(ids))
        # Replies lean on these too, but with no message to link to, we find them by their memos.
        successors = Memo.objects.filter(pk__in=ids).values_list("superseded_by", flat=True)
        replies = Reinforcement.objects.filter(
            memo__in=[*ids, *filter(None, successors)],
            message__session__branched_from__isnull=False,
        )
        keep_survivors(_messages_of(replies))
        _drop_anchors(person.workspace, theirs.filter(memo__in=ids) | replies)
        return True
    # Whoever these are about, they were told to nobody else who is left.
    deserted = Audience.objects.filter(people__contains=[person.pk], names=[person.external_id])
    memos = Memo.objects.filter(source_audience__in=deserted).order_by("pk")
    ids = list(memos.values_list("pk", flat=True)[:BATCH])
    _withhold_echoes(person, Reinforcement.objects.filter(memo__in=ids))
    ids = _lock(ids)
    for pk in sorted(set(ids) - _remove_at_once(ids)):
        remove_memo(Memo.objects.get(pk=pk), revive_predecessors=True)
    return bool(ids)


def _withhold_echoes(person: Person, statements: QuerySet[Reinforcement]) -> None:
    withhold_messages(workspace=person.workspace, ids=repeats_of_statements(statements))


def remove_memo(memo: Memo, *, revive_predecessors: bool) -> None:
    for predecessor in lock_memos(memo.predecessors.all()):
        if revive_predecessors:
            lifecycle.lose_successor(predecessor, memo)
        else:
            Memo.objects.filter(pk=predecessor.pk).update(superseded_by=memo.superseded_by_id)
    _delete([memo.pk])


def _remove_at_once(ids: Collection[int]) -> set[int]:
    """Remove and return those that replaced no memo which stays. The others each need care."""
    free = set(ids)
    chain = list(Memo.objects.filter(superseded_by__in=ids).values_list("pk", "superseded_by"))
    while tied := free.intersection(successor for pk, successor in chain if pk not in free):
        free -= tied
    if free:
        _delete(sorted(free))
    return free


def _delete(ids: list[int]) -> None:
    lifecycle.drop_conflicts(lifecycle.open_conflicts(ids))
    wipe_wording(ids)
    # These are shown only to those who may see the other memo, which nobody could tell after this.
    one_sided = (
        MemoChange.Action.SUPERSEDES,
        MemoChange.Action.FLAGGED,
        MemoChange.Action.RESOLVED,
    )
    MemoChange.objects.filter(other__in=ids, action__in=one_sided).delete()
    Memo.objects.filter(pk__in=ids).delete()


def _lock(memo_ids: Collection[int]) -> list[int]:
    rows = Memo.objects.filter(pk__in=memo_ids).select_for_update(no_key=True).order_by("pk")
    return list(rows.values_list("pk", flat=True))


def _anchors_from(message_ids: Collection[int]) -> QuerySet[Reinforcement]:
    anchors = Reinforcement.objects.values_list("pk", flat=True)
    found = [*anchors.filter(message__in=message_ids), *anchors.filter(leans_on__in=message_ids)]
    return Reinforcement.objects.filter(pk__in=found)


def _messages_of(anchors: QuerySet[Reinforcement]) -> list[int]:
    return list(anchors.exclude(message=None).values_list("message", flat=True))


def _drop_anchors(workspace: Workspace, anchors: QuerySet[Reinforcement]) -> None:
    dropped = list(anchors.values_list("pk", "memo", "message", "shapes_text"))
    written = {memo for _, memo, message, _ in dropped if message is None}
    reworded = {memo for _, memo, _, shapes_text in dropped if shapes_text}
    Reinforcement.objects.filter(pk__in=[pk for pk, *_ in dropped]).delete()
    touched = set(_lock({memo for _, memo, _, _ in dropped}))
    anchored = Reinforcement.objects.filter(memo__in=touched).values_list("memo", flat=True)
    for pk in sorted(touched - _remove_at_once(touched.difference(anchored))):
        # One at a time, since settling one memo may change the next one's place in its chain.
        for memo in lock_memos(Memo.objects.filter(pk=pk)):
            if memo.reinforcements.exists():
                if pk in written and not memo.reinforcements.filter(message=None).exists():
                    memo.metadata = {}  # It came with an erased person's write.
                _rebuild(memo, reword=pk in reworded)
            else:
                remove_memo(memo, revive_predecessors=True)
    # A message that only leaned on a withdrawn one may still say something alone.
    messages = [message for _, _, message, _ in dropped if message]
    wipe_caused_by(messages)
    Capture.objects.filter(message__in=messages).delete()
    capture_messages.enqueue(workspace.pk, messages)


def _rebuild(memo: Memo, *, reword: bool) -> None:
    held_from, reason = memo.held_from, "One of its sources was withdrawn."
    if not memo.reinforcements.current().exists():
        # What had outdated the others is gone.
        memo.reinforcements.update(outdated_at=None, outdated_by="")
        reword = True
    if reword:
        reason += _reword(memo)
    lifecycle.save_measured(memo)
    prune_subscriptions(memo)
    record(memo, MemoChange.Action.REBUILT, Cause(reason))
    if reword or held_from != memo.held_from:
        lifecycle.announce(memo)
    standing.link_echoes(memo)
    for predecessor in lock_memos(memo.predecessors.all()):
        _recheck_succession(predecessor, memo)


def _reword(memo: Memo) -> str:
    """Go back to its last edit, or else the fullest statement left that stands alone."""
    current = memo.reinforcements.current()
    edit = current.edits().order_by("pk").last()
    anchor = edit or max(
        current,
        key=lambda a: (a.type != Reinforcement.Type.THREAD_UPDATE, len(a.statement), -a.pk),
    )
    wipe_wording([memo.pk])
    Reinforcement.objects.filter(pk=anchor.pk).update(shapes_text=True)
    if edit and edit.statement == memo.text:
        return ""
    memo.topics, memo.attribute_keys = anchor.topics, anchor.attribute_keys
    memo.person_id = anchor.person_id
    memo.edited_by_operator &= bool(edit)
    return lifecycle.reword(memo, anchor.statement)


def _recheck_succession(predecessor: Memo, memo: Memo) -> None:
    """The memo replaced it by being said later. It may not have been, without the lost anchors."""
    later = memo.reinforcements.filter(said_at__gte=predecessor.last_reinforced_at)
    if first := later.order_by("said_at").first():
        Memo.objects.filter(pk=predecessor.pk).update(held_until=first.said_at)
        standing.link_echoes(predecessor)
    elif memo.held_until is None:
        lifecycle.reinstate(predecessor, lifecycle.HOLDS_AGAIN)
        if predecessor.source_audience.covers(memo.audience) and not memo.is_protected:
            cause = Cause("The other is now the one that was said last.")
            lifecycle.supersede(
                memo, by=predecessor, at=predecessor.last_reinforced_at, cause=cause
            )


def _reopen(message_ids: Collection[int]) -> None:
    for memo in lock_memos(Memo.objects.filter(closed_by__in=message_ids)):
        memo.state, memo.closed_at, memo.closed_by = Memo.State.ACTIVE, None, None
        if memo.status == Memo.Status.ARCHIVED and not memo.retired_at:
            memo.status = Memo.Status.ACTIVE
        lifecycle.save_measured(memo)
        record(memo, MemoChange.Action.REOPENED, Cause("The message that closed it was withdrawn."))


def _reinstate_denied(message_ids: Collection[int]) -> None:
    """A bare "that's wrong" ends a memo with no successor, whose loss would have revived it."""
    denials = MemoChange.objects.filter(message__in=message_ids, action=MemoChange.Action.DENIED)
    ended = Memo.objects.filter(held_until__isnull=False, superseded_by=None)
    for memo in lock_memos(ended.filter(pk__in=denials.values("memo"))):
        lifecycle.reinstate(memo, lifecycle.HOLDS_AGAIN)
