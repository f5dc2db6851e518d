import uuid
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from conversations import signals
from conversations.locks import lock_session
from conversations.models import Message, Person, Session
from conversations.services.change_messages import delete_in_batches, delete_messages
from conversations.services.people import ensure_people
from core.errors import Clash, Invalid
from core.models import Workspace
from core.text import digest

Kind = Session.Kind


@transaction.atomic
def create_session(
    *,
    workspace: Workspace,
    id: str | None = None,
    kind: str | None = None,
    people: Sequence[str] | None = None,
    scope: str = "",
    stage: int | None = None,
    branched_from: Message | None = None,
    linked_session: Session | None = None,
    metadata: dict[str, Any] | None = None,
) -> tuple[Session, bool]:
    """The session, and whether it is new. Asking for the same one again changes nothing."""
    if branched_from:
        kind, people = _inherited(branched_from, kind, people)
        scope = scope or branched_from.scope
    kind, names = kind or Kind.CHAT, sorted(set(people or ()))
    _check_people(kind, names)
    members = ensure_people(workspace=workspace, ids=names).values()
    _check_link(kind, names, linked_session)
    asked = Session(
        kind=kind,
        scope=scope,
        stage=stage,
        branched_from=branched_from,
        is_thread=bool(branched_from),
        parent=branched_from.session if branched_from else None,
        linked_session=linked_session,
        metadata=metadata or {},
    )
    links = ("branched_from", "is_thread", "parent", "linked_session")
    fields = ("kind", "scope", "stage", *links, "metadata")
    fingerprint = _fingerprint(asked, names)
    session, created = workspace.sessions.get_or_create(
        external_id=id or uuid.uuid4().hex,
        defaults={"fingerprint": fingerprint} | {name: getattr(asked, name) for name in fields},
    )
    if created:
        session.people.set(members)
        if branched_from:
            signals.thread_started.send(Session, session=session)
    elif fingerprint not in (session.fingerprint, _fingerprint(session, _names(session))):
        raise Clash("id", f"Session {id!r} exists with other content. Use PATCH to change it.")
    return session, created


def private_session(*, workspace: Workspace, person: str, scope: str = "") -> str:
    """The id of the chat for a client that names no session: one for each person and scope.

    It is named after the person's row, so that one who is erased and returns starts afresh.
    """
    row = ensure_people(workspace=workspace, ids=[person])[person]
    id = f"chat-{digest(person, row.created_at.timestamp(), *filter(None, [scope]))[:20]}"
    session, _ = create_session(workspace=workspace, id=id, people=[person], scope=scope)
    if session.people.exclude(pk=row.pk).exists():
        raise Clash("metadata.session", f"Others have joined {id!r}, so name the session.")
    return id


@transaction.atomic
def update_session(*, session: Session, **changes: Any) -> Session:
    """Takes scope, stage, last_mode, last_emotion, linked_session and metadata."""
    if changes.pop("kind", session.kind) != session.kind:
        raise Invalid("kind", "A session's kind never changes.")
    if changes.get("linked_session"):
        _check_link(session.kind, _names(session), changes["linked_session"])
    if changes.get("last_emotion") and session.people.count() != 1:
        del changes["last_emotion"]  # One person's feelings are not the whole session's to read.
    for field, value in changes.items():
        setattr(session, field, value)
    Session.objects.filter(pk=session.pk).update(**changes)
    return session


@transaction.atomic
def add_person(*, session: Session, id: str) -> None:
    """They see what is written from now on, and nothing earlier."""
    lock_session(session.parent_id)
    lock_session(session.pk)
    if id in (names := _names(session)):
        return
    _check_people(session.kind, [*names, id])
    if session.is_thread and id not in _may_join(session.branched_from):
        raise Clash("person", "A thread keeps the audience of the message it branches from.")
    session.people.add(ensure_people(workspace=session.workspace, ids=[id])[id])
    update_session(session=session, last_emotion=None)


@transaction.atomic
def remove_person(*, session: Session, person: Person) -> None:
    """They keep what they could already see, and see nothing later, in its threads too."""
    lock_session(session.pk)
    if session.kind == Kind.REFLECTION and session.people.contains(person):
        raise Clash("person", "A reflection belongs to its one person. Delete it instead.")
    person.sessions.filter(pk=session.pk).update(last_emotion=None)
    session.people.remove(person)
    for thread in session.children.all():
        remove_person(session=thread, person=person)


def delete_session(*, session: Session) -> None:
    delete_in_batches(workspace=session.workspace, messages=session.messages.all())
    with transaction.atomic():
        lock_session(session.pk)
        delete_messages(workspace=session.workspace, messages=session.messages.all())
        parent = Session.objects.filter(pk=session.pk).values_list("parent", flat=True).first()
        session.children.update(parent=parent)
        session.delete()


def _names(session: Session) -> list[str]:
    return sorted(session.people.values_list("external_id", flat=True))


def _fingerprint(session: Session, names: list[str]) -> str:
    links = (session.branched_from_id, session.linked_session_id)
    scope = [session.scope] if session.scope else []  # Fingerprints from before scopes hold.
    return digest(session.kind, names, session.stage, links, session.metadata, *scope)


def _inherited(
    root: Message, kind: str | None, people: Sequence[str] | None
) -> tuple[str, list[str]]:
    assert root.session
    if kind not in (None, root.session.kind):
        raise Invalid("kind", f"A thread has the kind of its session, {root.session.kind}.")
    lock_session(root.session_id)
    remaining = _may_join(root)
    if people is not None and set(people) not in (set(root.audience.names), remaining):
        raise Invalid("people", "A thread has the audience of the message it branches from.")
    return root.session.kind, sorted(remaining)


def _may_join(root: Message | None) -> set[str]:
    """Those who may see a thread's root and are still in its session. Nobody, once it is gone."""
    if not (root and root.session):
        return set()
    return set(root.audience.names) & set(_names(root.session))


def _check_people(kind: str, names: Sequence[str]) -> None:
    if kind == Kind.CHANNEL and names:
        raise Invalid("people", "A channel is open to the whole workspace and takes no people.")
    if kind != Kind.CHANNEL and not names:
        raise Invalid("people", f"A {kind} session needs at least one person.")
    if kind == Kind.REFLECTION and len(names) > 1:
        raise Invalid("people", "A reflection has exactly one person.")


def _check_link(kind: str, names: Sequence[str], linked: Session | None) -> None:
    if linked is None:
        return
    if kind != Kind.REFLECTION or linked.kind != Kind.PARTNER:
        raise Invalid("linked_session", "Only a reflection links, and only to a partner session.")
    if not set(names) <= set(_names(linked)):
        raise Clash("linked_session", "The reflection's person is not in that session.")
