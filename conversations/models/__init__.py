from conversations.models.audiences import Audience
from conversations.models.messages import Message, MessageTombstone
from conversations.models.people import HealthReading, MoodSnapshot, Person
from conversations.models.sessions import Session

__all__ = [
    "Audience",
    "HealthReading",
    "Message",
    "MessageTombstone",
    "MoodSnapshot",
    "Person",
    "Session",
]
