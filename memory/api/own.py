"""Which memos a person's key may change."""

from conversations.api.own import readers_of
from core.errors import Forbidden
from core.models import ApiKey
from memory.models import Memo
from memory.selectors import get_memo


def own_memo(key: ApiKey, id: str) -> Memo:
    """For a person's key, one about them that nobody else has stated."""
    memo = get_memo(key.workspace, id, readers_of(key))
    if key.person:
        others = memo.reinforcements.exclude(person=None).exclude(person=key.person)
        is_theirs = memo.person_id == key.person_id or memo.audience.people == [key.person_id]
        if not is_theirs or others.exists():
            raise Forbidden("memo", "It is someone else's, or others have stated it too.")
    return memo
