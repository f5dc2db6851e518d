"""Note what is known of a withheld message, just before its text or its anchors are lost."""

from collections.abc import Collection, Mapping

from django.db.models import Q, QuerySet

from conversations.models import Message
from core.text import digest
from memory.jobs import recapture_messages
from memory.models import Memo, Recapture, Reinforcement


def keep_survivors(message_ids: Collection[int]) -> None:
    """Call it while the messages still have their anchors and their earlier text."""
    for message in _locked(Message.objects.filter(pk__in=message_ids, withheld=True)):
        request = _request(message, earlier_text=message.text)
        for anchor in message.reinforcements.all():
            # A statement that leans on another message holds words that may be being erased.
            if anchor.leans_on.exists():
                request.kept_digests.append(digest(anchor.statement))
            else:
                request.kept.append(anchor.statement)
        request.save()


def resume_without(memo: Memo) -> None:
    """Withholding stops a message's capture, which may have other statements still to store."""
    unfinished = Q(withheld=False, capture=None) | Q(recapture__isnull=False)
    anchors = Reinforcement.objects.filter(memo=memo.pk)
    sources = Message.objects.filter(unfinished, pk__in=anchors.values("message"))
    for message in _locked(sources):
        request = _request(message, earlier_text="")
        request.deleted.extend(anchors.filter(message=message).values_list("statement", flat=True))
        request.save()


def capture_without(restatements: Mapping[int, list[str]]) -> None:
    """These messages were withheld while they waited for capture."""
    for message in _locked(Message.objects.filter(pk__in=restatements)):
        request = _request(message, earlier_text="")
        request.deleted.extend(restatements[message.pk])
        request.save()


def _locked(messages: QuerySet[Message]) -> QuerySet[Message]:
    spoken = messages.filter(role=Message.Role.USER)
    return spoken.select_for_update(no_key=True, of=["self"]).order_by("pk")


def _request(message: Message, *, earlier_text: str) -> Recapture:
    """One that is still waiting keeps its text, which is the one that the anchors came from."""
    recapture_messages.enqueue(message.workspace_id, [message.pk])
    waiting = Recapture.objects.filter(message=message).first()
    return waiting or Recapture(message=message, earlier_text=earlier_text)
