from collections.abc import Sequence

from conversations.audiences import Readers, readers_for
from conversations.models import Person
from conversations.selectors import find_people, find_session
from core.models import Workspace


def find_asker(
    workspace: Workspace,
    *,
    person: str | None,
    session: str | None = None,
    audience: Sequence[str] | str | None = None,
    scope: str | None = None,
) -> tuple[Person | None, Readers]:
    """Who asks, if we know them, and who will read the answer."""
    asker = next(iter(find_people(workspace, [person])), None) if person else None
    if asker and session is None and audience is None:
        return asker, Readers.of(workspace, [asker]).within(scope)
    row = find_session(workspace, session) if session else None
    readers = readers_for(workspace, audience=audience, session=row or session, person=person)
    return asker, readers.within(scope or (row.scope if row else None))
