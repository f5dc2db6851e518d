"""The audience that a message gets from its session, as it is now."""

from collections.abc import Iterable

from conversations.audiences import audience_of
from conversations.models import Audience, Person, Session
from core.models import Workspace


class Lanes:
    def __init__(self, workspace: Workspace, session: Session | None) -> None:
        self.workspace = workspace
        self.kind = session.kind if session else None
        self.members = list(session.people.all()) if session else []
        self._audiences: dict[frozenset[Person] | None, Audience] = {}

    def admits(self, person: Person) -> bool:
        return self.kind in (None, Session.Kind.CHANNEL) or person in self.members

    def is_private(self, *, shared: bool) -> bool:
        return self.kind is None or (self.kind == Session.Kind.PARTNER and not shared)

    def audience(self, person: Person | None, *, shared: bool) -> Audience:
        author = [person] if person else []
        if self.kind == Session.Kind.CHANNEL:
            return self._of(None)
        return self._of(author if self.is_private(shared=shared) else self.members + author)

    def _of(self, people: Iterable[Person] | None) -> Audience:
        key = None if people is None else frozenset(people)
        if key not in self._audiences:
            self._audiences[key] = audience_of(self.workspace, key)
        return self._audiences[key]
