from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class EndedStatement:
    """An outdated statement, as a prompt tells of it."""

    text: str
    person: str
    until: datetime
    #: An edit may only have tidied the words, so the prompt does not call the old ones false.
    edited_to: str = ""
