"""Lists and reads by id take `?person=`, and then show only what that person may see."""

from conversations.audiences import Readers, readers_named
from core.api import IdField, PageQuery, StrictSerializer, WorkspaceView


class AsPerson(StrictSerializer):
    person = IdField(required=False, help_text="Show only what this person may see.")


class PageAsPerson(AsPerson, PageQuery):
    pass


def named_reader(view: WorkspaceView) -> Readers | None:
    """For a read by id: naming nobody reads as the key, which may read everything."""
    person = view.query.get("person")
    return readers_named(view.workspace, [person]) if person else None


def list_readers(view: WorkspaceView) -> Readers:
    """For a list: naming nobody shows what the whole workspace may see."""
    return named_reader(view) or Readers(view.workspace)
