from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from conversations.audiences import Readers
from conversations.models import Message, Person
from memory.models import Memo
from playbooks.models import Trace
from playbooks.replies import is_correction, used_memos

REPLY_WITHIN = timedelta(hours=1)
MOST_TRACES = 500


def read_replies(*, person: Person) -> None:
    """Notes on each unrated trace what came of it in the conversation."""
    unrated = person.traces.filter(reviewed=False, rated_at=None)
    visible = Message.objects.visible_to(Readers.of(person.workspace, [person]))
    claimed = set()
    # Newest first: of several contexts built for one reply, the last is the one that was used.
    for trace in unrated.exclude(session=None).order_by("-pk")[:MOST_TRACES]:
        turns = visible.filter(Q(person=person) | Q(person=None), session=trace.session_id)
        reply = _reply_to(trace, turns) if trace.shown else None
        if reply and reply.pk not in claimed:
            claimed.add(reply.pk)
            _note(trace, reply, turns)
        elif reply:
            unrated.filter(pk=trace.pk).update(reviewed=True)
    silent = unrated.filter(used=[], corrected=False, created_at__lt=timezone.now() - REPLY_WITHIN)
    silent.update(reviewed=True)


def _reply_to(trace: Trace, turns: QuerySet[Message]) -> Message | None:
    replies = turns.filter(role=Message.Role.ASSISTANT, at__lte=trace.at + REPLY_WITHIN)
    if trace.message:
        replies = replies.filter(at__gte=trace.message.at, pk__gt=trace.message.pk)
    else:
        replies = replies.filter(at__gte=trace.at)
    return replies.order_by("at", "pk").first()


def _note(trace: Trace, reply: Message, turns: QuerySet[Message]) -> None:
    theirs = turns.filter(role=Message.Role.USER).order_by("at", "pk")
    earlier = Q(at__lt=reply.at) | Q(at=reply.at, pk__lt=reply.pk)
    prompt, answer = theirs.filter(earlier).last(), theirs.exclude(earlier).first()
    memos = Memo.objects.filter(pk__in=[candidate["memo"] for candidate in trace.shown])
    texts = dict(memos.values_list("pk", "text"))
    Trace.objects.filter(pk=trace.pk).update(
        used=used_memos(reply.text, prompt.text if prompt else "", texts),
        corrected=answer is not None and is_correction(answer.text),
    )
