"""What a person's key may name and change. Each check lets a workspace's key pass."""

from collections.abc import Sequence

from conversations.audiences import WORKSPACE, Readers
from conversations.models import Message, Session
from conversations.selectors import find_session, get_session
from conversations.services import NewMessage
from core.errors import Forbidden
from core.models import ApiKey

NOT_THEIR_WORDS = "Where others read it, a person's key writes only that person's own words."


def readers_of(key: ApiKey) -> Readers | None:
    return Readers.of(key.workspace, [key.person]) if key.person else None


def check_readers(
    key: ApiKey, *, session: str | None, audience: Sequence[str] | str | None
) -> None:
    """They may ask what can be said in company, as long as they are part of it."""
    if key.person is None:
        return
    if audience not in (None, WORKSPACE) and key.person.external_id not in (audience or ()):
        raise Forbidden("audience", "It must include the person whose key this is.")
    session_joined(key, session)


def check_private(key: ApiKey, field: str, names: Sequence[str] | str | None) -> None:
    """Otherwise one user of an app could put words into every other user's prompts."""
    if key.person and names is not None and names != [key.person.external_id]:
        raise Forbidden(field, "A person's key can name only that person here.")


def session_joined(key: ApiKey, id: str | None) -> Session | None:
    """The session that a person's key names, if it exists yet. They have to be in it."""
    if not (key.person and id and (session := find_session(key.workspace, id))):
        return None
    if session.kind != Session.Kind.CHANNEL and key.person not in session.members:
        raise Forbidden("session", f"The key's person is not in session {id!r}.")
    return session


def check_speakers(key: ApiKey, session: str | None, messages: Sequence[NewMessage]) -> None:
    if (row := session_joined(key, session)) is None or row.members == [key.person]:
        return
    for index, message in enumerate(messages):
        is_private = row.kind == Session.Kind.PARTNER and not message.shared
        if message.role != Message.Role.USER and not is_private:
            raise Forbidden(f"messages[{index}].role", NOT_THEIR_WORDS)


def check_own_message(key: ApiKey, message: Message, *, sharing: bool = False) -> None:
    if key.person is None:
        return
    if message.person_id != key.person_id:
        raise Forbidden("message", "It is someone else's.")
    is_private = message.audience.people == [key.person_id] and not sharing
    if message.role != Message.Role.USER and not is_private:
        raise Forbidden("message", NOT_THEIR_WORDS)


def own_session(key: ApiKey, id: str) -> Session:
    """A session to change or delete. It is a person's if nobody else is or was heard in it."""
    session = get_session(key.workspace, id, readers_of(key))
    if key.person and (
        session.members != [key.person] or session.messages.exclude(person=key.person).exists()
    ):
        raise Forbidden("session", "Others share it, so changing it takes a workspace's key.")
    return session
