"""mem0's entities and filters, as a person, a session and a scope."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations.audiences import Readers, readers_named
from conversations.models import Audience, Message
from core.errors import Invalid
from core.models import ApiKey
from memory.models import Memo, Reinforcement
from memory.search.filters import has_metadata

#: A memo that is written directly has no message to tie it to a run, so its metadata does.
RUN = "run_id"


@dataclass(frozen=True)
class Mem0Selection:
    key: ApiKey
    person: str | None
    session: str | None
    scope: str
    metadata: dict[str, Any] | None = None
    created_at: dict[str, datetime] = field(default_factory=dict)

    @classmethod
    def of(cls, key: ApiKey, filters: dict[str, Any]) -> Self:
        scopes = {filters[name] for name in ("agent_id", "app_id") if name in filters}
        if len(scopes) > 1:
            raise Invalid("app_id", "`agent_id` and `app_id` both name the scope. Send only one.")
        person = key.acting_as(filters.get("user_id"), "user_id")
        if not (person or scopes):
            raise Invalid("user_id", "Name a `user_id`, or an `agent_id` or `app_id`.")
        scope, created_at = next(iter(scopes), ""), filters.get("created_at", {})
        return cls(key, person, filters.get(RUN), scope, filters.get("metadata"), created_at)

    @property
    def readers(self) -> Readers:
        people = [self.person] if self.person else None
        return readers_named(self.key.workspace, people).within(self.scope)

    def condition(self, readers: Readers) -> Q:
        """The memos to read: the user's, and what a named agent has concluded for everyone."""
        whose = Q(person__external_id=self.person) if self.person else Q(pk__in=[])
        if self.scope:
            whose |= Q(person=None, scope=self.scope)
        # mem0 dates a memory by the `timestamp` that it was added with.
        times = Q(**{f"held_from__{test}": at for test, at in self.created_at.items()})
        return whose & times & has_metadata(self.metadata, readers) & self._in_run(readers)

    def to_delete(self) -> tuple[QuerySet[Message], QuerySet[Memo]]:
        """Exactly what is named. Of a user, only what nobody else can see."""
        workspace = self.key.workspace
        named = Q(scope=self.scope) if self.scope else Q()
        if self.person:
            own = Audience.objects.filter(people=list(self.readers.people or ()))
            named &= Q(audience__in=own)
        messages, memos = workspace.messages.filter(named), workspace.memos.filter(named)
        if self.session:
            # A captured memo goes with its messages, unless another run said it too.
            return (
                messages.filter(session__external_id=self.session),
                memos.filter(metadata__contains={RUN: self.session}),
            )
        return messages, memos

    def _in_run(self, readers: Readers) -> Q:
        if self.session is None:
            return Q()
        said = Message.objects.visible_to(readers).filter(session__external_id=self.session)
        sources = Reinforcement.objects.filter(memo=OuterRef("pk"), message__in=said)
        return Q(Exists(sources)) | has_metadata({RUN: self.session}, readers)
