from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q

from conversations.models import Message
from memory.models import Conflict, Memo, MemoChange

WIPED = "The reasoning quoted something that has since been removed."


@dataclass(frozen=True)
class Cause:
    reasoning: str
    message: Message | None = None
    confidence: float | None = None
    llm_verified: bool = False
    operator: str = ""


def record(
    memo: Memo, action: str, cause: Cause, *, other: Memo | None = None, old_text: str = ""
) -> None:
    MemoChange.objects.create(
        workspace_id=memo.workspace_id,
        memo=memo,
        action=action,
        other=other,
        old_text=old_text,
        **vars(cause),
    )


def wipe_wording(memo_ids: Collection[int]) -> None:
    """Take these memos' words, past and present, out of every history that may quote them."""
    changes = MemoChange.objects.filter(Q(memo__in=memo_ids) | Q(other__in=memo_ids))
    # These give a reason that quotes nothing.
    plain = (MemoChange.Action.REBUILT, MemoChange.Action.EDITED)
    changes.exclude(action__in=plain).update(reasoning=WIPED, old_text="")
    changes.filter(action=MemoChange.Action.EDITED).update(old_text="")
    Conflict.objects.filter(Q(older__in=memo_ids) | Q(newer__in=memo_ids)).update(reasoning=WIPED)


def wipe_caused_by(message_ids: Collection[int]) -> None:
    changes = MemoChange.objects.filter(message__in=message_ids)
    changes.filter(action=MemoChange.Action.REINFORCED).delete()
    others = changes.filter(action=MemoChange.Action.FLAGGED).values("memo")
    Conflict.objects.filter(older__in=others, newer__in=others).update(reasoning=WIPED)
    changes.update(reasoning=WIPED, message=None)
