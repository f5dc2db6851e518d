from collections.abc import Iterable

from django.db import transaction

from conversations.models import Message
from conversations.services import withhold_messages
from memory.locks import lock_memos
from memory.models import Memo, Reinforcement
from memory.recapture.requests import capture_without, resume_without
from memory.recapture.restatements import waiting_restatements
from memory.search.terms import terms
from memory.withdrawal import remove_memo
from memory.withholding import repeats_of_memo

#: Capture may add a name or a verb to what it takes from a message.
MOST_WORDS = 0.6


@transaction.atomic
def delete_memo(*, memo: Memo, operator: str = "") -> None:
    """Its messages are withheld, so they yield it no more. What it replaced stays replaced."""
    for each in (memo, *_twins(memo)):
        _delete(each)


def _twins(memo: Memo) -> list[Memo]:
    """A person's own words may be kept as one memo, and a statement within them as another."""
    sources = Reinforcement.objects.filter(memo=memo.pk).values("message")
    siblings = Memo.objects.filter(reinforcements__message__in=sources).exclude(pk=memo.pk)
    # One that was also said elsewhere does not depend on these words.
    elsewhere = Reinforcement.objects.exclude(message__in=sources.exclude(message=None))
    return [
        other
        for other in siblings.filter(pinned=False).distinct().order_by("pk")
        if _holds(other, memo) or (_holds(memo, other) and not elsewhere.filter(memo=other))
    ]


def _holds(whole: Memo, part: Memo) -> bool:
    words = set(terms(part.text))
    shared = words.intersection(terms(whole.text))
    return whole.verbatim and len(shared) > MOST_WORDS * len(words)


def _delete(memo: Memo) -> None:
    waiting = waiting_restatements(memo)
    withheld = _withhold_sources(memo, set(), waiting)
    capture_without(waiting)
    for row in lock_memos(Memo.objects.filter(pk=memo.pk)):
        # Messages are locked before memos, so one may have joined it in between.
        _withhold_sources(row, withheld)
        remove_memo(row, revive_predecessors=False)


def _withhold_sources(memo: Memo, done: set[int], waiting: Iterable[int] = ()) -> set[int]:
    anchors = Reinforcement.objects.filter(memo=memo.pk)
    # A person's yes leaves the words of the memo in the question that it answers.
    questions = anchors.filter(leans_on__role="assistant").values_list("leans_on", flat=True)
    sources = {*anchors.exclude(message=None).values_list("message", flat=True), *waiting}
    answers = Message.objects.answering(sources).values_list("pk", flat=True)
    ids = {*sources, *questions, *answers, *repeats_of_memo(memo)}
    resume_without(memo)
    withhold_messages(workspace=memo.workspace, ids=ids - done)
    return ids
