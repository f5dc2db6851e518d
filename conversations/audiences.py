"""Work out the audience of something written, and the readers of something asked for."""

import json
from collections.abc import Iterable, Sequence

from conversations.models import Audience, Person, Session
from conversations.models.audiences import ANY_READERS, AnyReaders, Readers
from conversations.selectors import find_people, find_session
from core.errors import Clash, Invalid
from core.models import Workspace
from core.text import digest

__all__ = [
    "ANY_READERS",
    "WORKSPACE",
    "AnyReaders",
    "Readers",
    "audience_of",
    "intersection",
    "readers_for",
    "readers_named",
]

WORKSPACE = "workspace"
STRANGER = 0  # Stands for someone we have never met, who is in no audience but the workspace.


def audience_of(workspace: Workspace, people: Iterable[Person] | None) -> Audience:
    """The row for exactly these people, or for the whole workspace."""
    if people is None:
        return _row(workspace.pk, None, [])
    names = {person.pk: person.external_id for person in people}
    return _row(workspace.pk, names, names.values())


def intersection(first: Audience, *others: Audience) -> Audience:
    """The audience of something derived from sources with these audiences. It may be nobody."""
    narrow = [audience for audience in (first, *others) if audience.people is not None]
    if not narrow:
        return first
    people = set.intersection(*(set(audience.people or ()) for audience in narrow))
    names = Person.objects.filter(pk__in=people).values_list("external_id", flat=True)
    return _row(first.workspace_id, people, names)


def fingerprint_of(people: Iterable[int] | None) -> str:
    return digest(None if people is None else sorted(people))


def _row(workspace_id: int, people: Iterable[int] | None, names: Iterable[str]) -> Audience:
    keys = None if people is None else sorted(people)
    return Audience.objects.get_or_create(
        workspace_id=workspace_id,
        fingerprint=fingerprint_of(keys),
        defaults={"people": keys, "names": sorted(names)},
    )[0]


def readers_named(workspace: Workspace, names: Sequence[str] | str | None) -> Readers:
    """`names` is a list of ids; "workspace" or None is everyone. Reading creates nobody."""
    if names is None or names == WORKSPACE:
        return Readers(workspace)
    if isinstance(names, str) or not names:
        raise Invalid("audience", 'Expected a list of people, or "workspace".')
    known = {person.external_id: person.pk for person in find_people(workspace, names)}
    keys = frozenset(known.get(name, STRANGER) for name in names)
    return Readers(workspace, keys, tuple(sorted(set(names))))


def readers_for(
    workspace: Workspace,
    *,
    audience: Sequence[str] | str | None = None,
    session: Session | str | None = None,
    person: str | None = None,
) -> Readers:
    """Who will read the reply to a search or context. `session` is a row or a client's id."""
    if audience is not None:
        return readers_named(workspace, audience)
    if session is None:
        return readers_named(workspace, [person] if person else None)
    row = session
    if not isinstance(row, Session):
        if (found := find_session(workspace, row)) is None:
            people = json.dumps([person or "PERSON"], ensure_ascii=False)
            raise Invalid(
                "audience",
                f"It is required, since session {session!r} is unknown. For a new chat, add "
                f'"audience": {people}, or first send POST /sessions/ '
                f'{{"id": {json.dumps(row, ensure_ascii=False)}, "people": {people}}}.',
            )
        row = found
    return _readers_of(workspace, row, person)


def _readers_of(workspace: Workspace, session: Session, person: str | None) -> Readers:
    if session.kind == Session.Kind.CHANNEL:
        return Readers(workspace)
    people = session.members
    if person and person not in {member.external_id for member in people}:
        raise Clash("person", f"{person!r} is not in session {session.external_id!r}.")
    if session.kind == Session.Kind.PARTNER and person:
        people = [member for member in people if member.external_id == person]
    if not people:
        raise Invalid("audience", "It is required, since the session has no people.")
    return Readers.of(workspace, people)
