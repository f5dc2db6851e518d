from django.db import transaction
from django.db.models import QuerySet

from conversations.locks import lock_session, lock_sources
from conversations.models import Audience, Message
from memory.evolution.changes.apply import link
from memory.forgetting.requests import RequestToForget, needs_review
from memory.models import Memo
from memory.services.delete_memo import delete_memo
from memory.services.withhold_message import withhold_message


def obey(request: RequestToForget, message: Message) -> None:
    """Delete the speaker's memos that it means, and withhold their words and the request."""
    memos = request.memos_among(own_memos(message))
    said = Message.objects.filter(person=message.person_id, at__lte=message.at)
    sources = request.messages_among(said.in_scope(message.scope).exclude(pk=message.pk))
    # If it means a message, it means what was made of it, in whatever words.
    unexplained = set(sources).difference(said.filter(reinforcements__memo__in=memos))
    made = own_memos(message).filter(reinforcements__message__in=unexplained).distinct()
    memos += [memo for memo in made if request.names(memo.text)]
    for_review = [memo for memo in memos if needs_review(memo)]
    kept = set(said.filter(reinforcements__memo__in=for_review))
    with transaction.atomic():
        lock_session(message.session_id)
        if not lock_sources(message):
            return
        for memo in for_review:
            link(memo, message, request.passage.text, 1.0, to_forget=True)
        # A link goes with its message, so a request that awaits review stays until then.
        if not for_review:
            withhold_message(message=message)
        for source in (source for source in sources if source not in kept):
            withhold_message(message=source)
        for memo in (memo for memo in memos if memo not in for_review):
            delete_memo(memo=memo)


def own_memos(message: Message) -> QuerySet[Memo]:
    """Whatever their status, since an outdated salary is a salary too."""
    memos = Memo.objects.filter(person=message.person_id, held_from__lte=message.at)
    seen = Audience.objects.including(message.workspace_id, [message.person_id or 0])
    return memos.filter(audience__in=seen).in_scope(message.scope)
