from django.db import transaction

from conversations.locks import lock_session
from conversations.models import Message
from conversations.services import withhold_messages
from memory.models import Recapture
from memory.withholding import repeats_of_messages


@transaction.atomic
def withhold_message(*, message: Message) -> None:
    """It stays in its transcript, and is never captured or recalled again. Nor are the
    assistant's answers to it, even those yet to come, or its echoes. Its memos are left alone."""
    lock_session(message.session_id)
    ids = {message.pk, *repeats_of_messages([message.pk])}
    withhold_messages(workspace=message.workspace, ids=ids)
    Recapture.objects.filter(message=message).delete()
