"""Find rows by the ids that clients chose."""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from conversations.models import Message, Person, Session
from conversations.models.audiences import Readers
from core.errors import NotFound
from core.models import Workspace
from core.prepared import AnyOf, Param, prepared


def find_people(workspace: Workspace, external_ids: Iterable[str]) -> list[Person]:
    people = _people().all(workspace=workspace.pk, ids=list(external_ids))
    for person in people:
        person.workspace = workspace
    return people


def find_session(workspace: Workspace, external_id: str) -> Session | None:
    if session := _session().first(workspace=workspace.pk, id=external_id):
        session.workspace = workspace
    return session


def get_person(workspace: Workspace, external_id: str) -> Person:
    if person := workspace.people.filter(external_id=external_id).first():
        return person
    raise NotFound("person", f"There is no person {external_id!r}.")


def get_session(workspace: Workspace, external_id: str, readers: Readers | None = None) -> Session:
    sessions = Session.objects.open_to(readers) if readers else workspace.sessions.all()
    if session := sessions.filter(external_id=external_id).first():
        return session
    raise NotFound("session", f"There is no session {external_id!r}.")


def get_message(
    owner: Session | Person, external_id: str, readers: Readers | None = None
) -> Message:
    """A session's message, or a person's message that has no session."""
    messages = Message.objects.visible_to(readers) if readers else Message.objects.all()
    place = {"session": owner} if isinstance(owner, Session) else {"person": owner, "session": None}
    messages = messages.select_related("workspace", "session", "person", "audience")
    if message := messages.filter(**place, external_id=external_id).first():
        return message
    raise NotFound("message", f"There is no message {external_id!r}.")


@prepared
def _people() -> QuerySet[Person]:
    named = AnyOf(F("external_id"), Param("ids"))
    return Person.objects.filter(named, workspace=Param("workspace"))


@prepared
def _session() -> QuerySet[Session]:
    return Session.objects.filter(workspace=Param("workspace"), external_id=Param("id"))
