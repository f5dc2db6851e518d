"""Find where the assistant said a memo back, since deleting the memo has to silence that too."""

from collections.abc import Collection
from math import ceil

from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from conversations.models import Audience, Message
from memory.models import Memo
from memory.models.postings import MessagePosting
from memory.search.terms import terms

LEAST_TERMS = 2
LEAST_SHARE = 0.8


def answers_to(message_ids: Collection[int]) -> set[int]:
    """The assistant's messages that follow these, up to their person's next one."""
    last_spoken = (
        Message.objects.filter(session=OuterRef("session"), role=Message.Role.USER)
        .filter(Q(at__lt=OuterRef("at")) | Q(pk__lt=OuterRef("pk")), at__lte=OuterRef("at"))
        .filter(person=Coalesce(OuterRef("person"), F("person")))
        .order_by("-at", "-pk")
    )
    sessions = Message.objects.filter(pk__in=message_ids).values("session")
    answers = (
        Message.objects.filter(session__in=sessions, role=Message.Role.ASSISTANT)
        .alias(answered=Subquery(last_spoken.values("pk")[:1]))
        .filter(answered__in=message_ids)
    )
    return set(answers.values_list("pk", flat=True))


def repeats_of(memo: Memo) -> set[int]:
    """The assistant's later messages to the memo's readers that hold nearly all its words."""
    words = set(terms(memo.text))
    if len(words) < LEAST_TERMS:
        return set()
    audiences = Audience.objects.filter(workspace=memo.workspace_id)
    if memo.audience.people is not None:
        audiences = audiences.filter(people__contained_by=memo.audience.people)
    postings = MessagePosting.objects.filter(
        audience__in=audiences,
        term__in=words,
        message__role=Message.Role.ASSISTANT,
        message__at__gte=memo.held_from,
    )
    if memo.kind != Memo.Kind.NOTE:
        # Said to someone else, "you live in Berlin" is about them.
        postings = postings.filter(Q(message__person=None) | Q(message__person=memo.person_id))
    matches = postings.values("message").annotate(shared=Count("term"))
    enough = matches.filter(shared__gte=ceil(LEAST_SHARE * len(words)))
    return set(enough.values_list("message", flat=True))
