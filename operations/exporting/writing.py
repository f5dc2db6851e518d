import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.db import connection, transaction
from django.http import FileResponse
from django.utils import timezone
from django.utils.text import slugify

from conversations.models import Person
from core.models import Workspace
from operations.exporting.records import records
from operations.exporting.selection import everything_in, seen_by
from operations.exporting.tables import FORMAT, TABLES, VERSION


def export_data(*, workspace: Workspace, person: Person | None, out: IO[bytes]) -> Counter[str]:
    """One JSON object, written a record to a line. Returns how many each list holds."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": timezone.now(),
        "workspace": workspace.name,
        "person": person and person.external_id,
        "policy": {} if person else workspace.policy_overrides,
    }
    counts: Counter[str] = Counter()
    selections = seen_by(person) if person else everything_in(workspace)
    out.write(_json(header).removesuffix(b"}"))
    with _one_moment():
        for table in TABLES:
            out.write(b",\n%b: [" % _json(table.name))
            for record in records(table, selections[table.name]):
                out.write((b",\n" if counts[table.name] else b"\n") + _json(record))
                counts[table.name] += 1
            out.write(b"\n]" if counts[table.name] else b"]")
    out.write(b"}\n")
    return counts


def export_response(*, workspace: Workspace, person: Person | None = None) -> FileResponse:
    """Sent from a nameless file, so that a slow client holds no database connection."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    export_data(workspace=workspace, person=person, out=file)
    file.seek(0)
    name = slugify(f"memotide {person.external_id if person else workspace.name}")
    response = FileResponse(file, as_attachment=True, filename=f"{name}.json")
    response["Cache-Control"] = "no-store"
    return response


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every table as it stood at the start, however busy the workspace is."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if is_outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, default=lambda time: time.isoformat()).encode()
