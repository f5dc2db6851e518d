"""An operator's ruling on later words that may have changed a memo."""

from django.db import transaction
from django.utils import timezone

from core import errors
from memory import lifecycle
from memory.evolution.changes.apply import replace_memo
from memory.history import Cause
from memory.models import LaterLink, Memo
from memory.services.delete_memo import delete_memo
from memory.services.withhold_message import withhold_message

REVIEWED = "It has been reviewed already, or its memo or message has changed."


@transaction.atomic
def confirm_link(*, link: LaterLink, operator: str = "") -> Memo | None:
    """The words replace the memo and take its pin, or delete it if that is what they ask."""
    if not LaterLink.objects.for_review().filter(pk=link.pk).exists():
        raise errors.Clash("link", REVIEWED)
    memo, message = link.memo, link.message
    if link.asks_to_forget:
        delete_memo(memo=memo, operator=operator)
        if not message.later_links.for_review().exists():
            withhold_message(message=message)
        return None
    if not message.audience.covers(memo.audience):
        raise errors.Clash(
            "audience", "Not everyone who sees the memo may see these words. Edit the memo instead."
        )
    cause = Cause("An operator confirmed the change.", message=message, operator=operator)
    replace_memo(memo, message, link.text, cause)
    if (successor := Memo.objects.filter(predecessors=memo).first()) is None:
        raise errors.Clash("link", REVIEWED)
    if memo.pinned:
        successor.pinned = True
        lifecycle.save_measured(successor)
    return successor


def dismiss_link(*, link: LaterLink, operator: str = "") -> None:
    """The memo stands, and is no longer shown with these words."""
    if not LaterLink.objects.standing().filter(pk=link.pk).update(dismissed_at=timezone.now()):
        raise errors.Clash("link", REVIEWED)
