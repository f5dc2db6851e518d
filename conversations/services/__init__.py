from conversations.services.change_messages import (
    attach_message,
    delete_messages,
    released,
    update_message,
    withhold_messages,
)
from conversations.services.erase_person import erase_person
from conversations.services.people import ensure_people, record_health, update_person
from conversations.services.sessions import (
    add_person,
    create_session,
    delete_session,
    private_session,
    remove_person,
    update_session,
)
from conversations.services.store_messages import NewMessage, Stored, store_messages

__all__ = [
    "NewMessage",
    "Stored",
    "add_person",
    "attach_message",
    "create_session",
    "delete_messages",
    "delete_session",
    "ensure_people",
    "erase_person",
    "private_session",
    "record_health",
    "released",
    "remove_person",
    "store_messages",
    "update_message",
    "update_person",
    "update_session",
    "withhold_messages",
]
