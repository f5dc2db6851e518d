from conversations.models.audiences import Audience
from conversations.models.messages import Message, MessageTombstone
from conversations.models.people import HealthReading, MoodSnapshot, Person
from conversations.models.sessions import Session
from conversations.models.summaries import SessionThemes, Summary

__all__ = [
    "Audience",
    "HealthReading",
    "Message",
    "MessageTombstone",
    "MoodSnapshot",
    "Person",
    "Session",
    "SessionThemes",
    "Summary",
]
