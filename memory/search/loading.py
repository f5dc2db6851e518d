"""Loads ranked texts with the little that callers need of their session, person and audience.

With `select_related`, this was a third of a search's time in Python.
"""

from datetime import datetime
from typing import Any

from django.db.models import Model

from conversations.models import Audience, Person, Session
from memory.search.corpora import MESSAGES, Corpus
from memory.search.statements import statement


def load(corpus: Corpus, ids: list[int], audiences: list[int], as_of: datetime | None) -> list[Any]:
    """Each has `outdated`. One that was unshared or deleted since it was ranked is left out."""
    values = {"ids": ids, "audiences": audiences, "as_of": as_of}
    rows = list(corpus.texts.objects.raw(statement(f"{corpus.name}s"), values)) if ids else []
    for row in rows:
        row.person = _only(
            Person, row.person_id, external_id=row.person_name, display_name=row.person_display_name
        )
        if corpus is MESSAGES:
            row.session = _only(
                Session,
                row.session_id,
                external_id=row.session_name,
                kind=row.session_kind,
                linked_session_id=row.session_link,
            )
        else:
            row.audience = _only(
                Audience, row.audience_id, people=row.audience_people, names=row.audience_names
            )
    return rows


def _only(model: type[Model], pk: int | None, **fields: object) -> Model | None:
    """A row as `only()` would load it. The fields must be in the model's order."""
    return model.from_db("default", ["id", *fields], [pk, *fields.values()]) if pk else None
