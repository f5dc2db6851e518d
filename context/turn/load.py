"""Finds the rows that a request names."""

from django.utils import timezone

from context.models import Lane
from context.turn.history import CurrentMessage, History, load_history
from context.turn.lanes import find_lane
from context.turn.privacy_switches import privacy_switches
from context.turn.request import ContextRequest
from context.turn.turn import Turn
from conversations.audiences import Readers, readers_for
from conversations.models import Message, Person, Session
from conversations.selectors import find_people, find_session, get_message
from core.errors import Invalid, NotFound
from core.models import Workspace


def load_turn(workspace: Workspace, request: ContextRequest) -> Turn:
    session = find_session(workspace, request.session) if request.session else None
    readers = readers_for(
        workspace,
        audience=request.audience,
        session=session or request.session,
        person=request.person,
    )
    speaker, people = _find_people(readers, session, request.person)
    message = _find_message(request, session, speaker, readers)
    if message and speaker is None and message.person:
        speaker, people = message.person, [*people, message.person]
    readers = readers.within(request.scope or getattr(message or session, "scope", None))
    history = History(current=message)
    if session:
        until = request.at if request.replay else None
        said = CurrentMessage(message, speaker.pk if speaker else None, request.text, until)
        history = load_history(session, readers, said, request.held)
    lane = None
    if session and speaker:
        # A lane holds only the latest emotion and mode, which a replayed turn did not have.
        lane = Lane() if request.replay else find_lane(session, speaker, readers)
    return Turn(
        request=request,
        readers=readers,
        speaker=speaker,
        switches=privacy_switches(people),
        session=session,
        message=history.current,
        history=history,
        lane=lane,
        now=request.at or timezone.now(),
    )


def _find_people(
    readers: Readers, session: Session | None, name: str | None
) -> tuple[Person | None, list[Person]]:
    """The speaker, and all whose switches count. A lone reader is taken to be the speaker."""
    if name is None and len(readers.names) == 1:
        name = readers.names[0]
    names = {*readers.names, *([name] if name else ())}
    people = (
        [person for person in session.members if person.external_id in names] if session else []
    )
    if len(people) < len(names):
        people = find_people(readers.workspace, names)
    return next((person for person in people if person.external_id == name), None), people


def _find_message(
    request: ContextRequest, session: Session | None, speaker: Person | None, readers: Readers
) -> Message | None:
    if request.message is None:
        return None
    if request.text:
        raise Invalid("message", "Send either `text` or `message`.")
    if not (request.session or request.person):
        raise Invalid("message", "Name its `session`, or its `person` if it has none.")
    owner = session if request.session else speaker
    message = get_message(owner, request.message, readers) if owner else None
    if message is None or message.withheld:
        raise NotFound("message", f"There is no message {request.message!r} to put in a prompt.")
    return message
