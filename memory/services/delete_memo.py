from collections.abc import Iterable

from django.db import transaction

from conversations.models import Message
from conversations.services import withhold_messages
from memory.locks import lock_memos
from memory.models import Memo, Reinforcement
from memory.recapture.requests import capture_without, resume_without
from memory.recapture.restatements import waiting_restatements
from memory.withdrawal import remove_memo
from memory.withholding import repeats_of_memo


@transaction.atomic
def delete_memo(*, memo: Memo, operator: str = "") -> None:
    """Its messages are withheld, so they yield it no more. What it replaced stays replaced."""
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
