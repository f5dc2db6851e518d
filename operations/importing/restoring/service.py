from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from django.db import DataError, IntegrityError, connection, transaction
from rest_framework.exceptions import ValidationError

from conversations.models import Message, Person, Session
from core.errors import Invalid
from core.models import Workspace
from core.policy.overrides import within_range
from core.services import set_policy
from memory.models import Memo
from operations.importing.reading.text import Text
from operations.importing.report import Report
from operations.importing.restoring.document import Document
from operations.importing.restoring.keys import Keys
from operations.importing.restoring.overlap import Overlap
from operations.importing.restoring.rows import Rows, old_key
from operations.importing.restoring.saving import Saver

DAMAGE = (
    KeyError,
    TypeError,
    ValueError,
    OverflowError,
    ValidationError,
    DataError,
    IntegrityError,
)


@transaction.atomic
def restore_export(*, workspace: Workspace, text: Text, report: Report) -> None:
    with closing(Keys()) as keys, report.bar("Loading", 2 * text.part.size, "B") as bar:

        def document(before: int) -> Document:
            return Document(replace(text, on_read=lambda n: bar.update(before + n - bar.n)))

        overlap = _survey(workspace, first := document(0), keys)
        overlap.check()
        if overlap.here:
            report.known = overlap.here
            return
        _adopt_policy(workspace, first.header.get("policy"), report)
        saver = Saver(Rows(workspace, keys))
        for table, records in document(text.part.size).batches():
            with _naming(table.name):
                saver.save(table, records)
            if table.model in (Session, Message, Memo):
                report.added[table.model.__name__.lower()] += len(records)
        with _naming(None):
            connection.check_constraints()
        saver.rebuild()


def _survey(workspace: Workspace, document: Document, keys: Keys) -> Overlap:
    overlap = Overlap(workspace)
    for table, records in document.batches():
        with _naming(table.name):
            overlap.count(table, records)
            if table.model is not Person:
                keys.reserve(table.model, [old_key(table, record) for record in records])
    return overlap


def _adopt_policy(workspace: Workspace, overrides: dict | None, report: Report) -> None:
    if overrides and not workspace.policy_overrides:
        set_policy(workspace=workspace, overrides=within_range(overrides))
        report.note("The workspace took the export's policy.")


@contextmanager
def _naming(table: str | None) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = f"{error} is missing" if type(error) is KeyError else str(error).splitlines()[0]
        raise Invalid(table, f"The export is damaged, and nothing was stored: {cause}") from None
