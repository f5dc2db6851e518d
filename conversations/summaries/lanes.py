from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from conversations.audiences import Readers, audience_of
from conversations.models import Audience, Message, Session
from conversations.summaries.digest import Line

SPOKEN = (Message.Role.USER, Message.Role.ASSISTANT)


@dataclass(frozen=True)
class SummaryLane:
    """A session as one audience sees it."""

    session: Session
    audience: Audience
    company: Audience

    def messages(self) -> QuerySet[Message]:
        people = self.audience.people
        readers = Readers(self.session.workspace, None if people is None else frozenset(people))
        messages = Message.objects.recallable_by(readers).filter(session=self.session)
        return messages.select_related("person").defer("metadata")


def lanes_of(session: Session) -> list[SummaryLane]:
    """What all its people see and, in a partner session, what each of them does."""
    people = None if session.kind == Session.Kind.CHANNEL else list(session.people.all())
    if people == []:
        return []
    company = audience_of(session.workspace, people)
    audiences = {company}
    if people and session.kind == Session.Kind.PARTNER:
        audiences |= {audience_of(session.workspace, [person]) for person in people}
    return [SummaryLane(session, audience, company) for audience in audiences]


def lines_of(messages: Iterable[Message]) -> list[Line]:
    spoken = sorted((m for m in messages if m.role in SPOKEN), key=lambda m: (m.at, m.pk))
    return [
        Line(
            speaker=m.person.name if m.person and m.role == Message.Role.USER else "Assistant",
            text=m.text,
            day=m.at.astimezone(m.person.zone).date() if m.person else m.at.date(),
            from_person=m.role == Message.Role.USER,
            emotion=(m.emotion or {}).get("primary", ""),
        )
        for m in spoken
    ]
