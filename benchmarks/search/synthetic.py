# ruff: noqa: E402
"""Fills a database for the scale benchmark, past the API and with no capture.

A synthetic turn joins the first half of one real turn to the second half of another, and its
vector is the normalised sum of the halves' vectors. A session pairs two real sessions.
"""

import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, groupby, islice
from pathlib import Path

import django
import numpy as np

django.setup()

from django.db import connection, transaction

from benchmarks.search import locomo
from conversations.audiences import audience_of
from conversations.models import Audience, Message, Person, Session
from core.embeddings import active_model
from core.models import Workspace
from memory.search.corpora import MESSAGES
from memory.search.indexing.hnsw import keep_index
from memory.search.indexing.words import index_messages
from memory.search.meaning import as_literal

SMALL, LARGE = 1000, 100_000
START, SPAN = datetime(2022, 1, 1, tzinfo=UTC), timedelta(days=730)
CLONE = (Path(__file__).parent / "clone.sql").read_text()

Half = tuple[str, np.ndarray]


def halves(file: Path) -> list[list[tuple[Half, Half]]]:
    """For each real session, the two halves of each turn."""

    def cut(text: str) -> tuple[Half, Half]:
        words = text.split()
        parts = [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]
        first, second = zip(parts, model.embed(parts), strict=True)
        return first, second

    model = active_model()
    return [
        [cut(turn.text) for turn in turns]
        for conversation in locomo.read(file)
        for _, turns in groupby(conversation.turns, lambda turn: turn.session)
    ]


def turns(sessions: list[list[tuple[Half, Half]]]) -> Iterator[tuple[int, str, np.ndarray]]:
    rng = random.Random(0)
    for number in count():
        for (first, _), (_, second) in zip(*rng.sample(sessions, 2), strict=False):
            vector = first[1] + second[1]
            yield number, f"{first[0]} {second[0]}", vector / np.linalg.norm(vector)


def add_audience(workspace: Workspace, name: str, size: int, sessions: list) -> Audience:
    """A chat between `name` and a friend."""
    people = [Person.objects.create(workspace=workspace, external_id=n) for n in (name, f"{name}2")]
    audience, model, done = audience_of(workspace, people), active_model(), 0
    for number, group in groupby(islice(turns(sessions), size), lambda turn: turn[0]):
        rows = list(group)
        session = Session.objects.create(
            workspace=workspace, external_id=f"{name}-{number}", kind="chat"
        )
        common = {"workspace": workspace, "session": session, "audience": audience}
        at = START + SPAN * done / size
        messages = Message.objects.bulk_create(
            Message(**common, external_id=str(done + n), person=people[n % 2], text=text, at=at)
            for n, (_, text, _) in enumerate(rows)
        )
        index_messages(messages=messages)
        columns = "workspace_id, audience_id, model_id, chunk, message_id, embedding"
        with (
            connection.cursor() as cursor,
            cursor.copy(f"COPY memory_messagevector ({columns}) FROM STDIN") as copy,
        ):
            for message, (_, _, vector) in zip(messages, rows, strict=True):
                copy.write_row(
                    (workspace.pk, audience.pk, model.pk, 0, message.pk, as_literal(vector))
                )
        done += len(rows)
    return audience


def clone(workspace: Workspace, source: Audience, number: int) -> None:
    """Another person, with a copy of the source's messages."""
    person = Person.objects.create(workspace=workspace, external_id=f"other-{number}")
    audience = audience_of(workspace, [person])
    values = {"source": source.pk, "audience": audience.pk, "person": person.pk}
    with connection.cursor() as cursor:
        cursor.execute(CLONE, {**values, "shift": 1_000_000 + number * SMALL})


def main(file: Path, total: int) -> None:
    workspace = Workspace.objects.get_or_create(name="default")[0]
    with connection.cursor() as cursor:
        # Checking the keys of rows that we know to be right would take most of the time.
        cursor.execute("SET session_replication_role = replica; SET synchronous_commit = off")
    sizes = {"zoya": SMALL, "yusuf": LARGE} if total > LARGE else {"zoya": SMALL}
    if not workspace.messages.exists():
        sessions = halves(file)
        with transaction.atomic():
            for name, size in sizes.items():
                add_audience(workspace, name, size, sessions)
    small, *large = workspace.audiences.order_by("pk")[: len(sizes)]
    for audience in large:
        keep_index(corpus=MESSAGES, audience=audience, model=active_model())
    cloned = workspace.people.filter(external_id__startswith="other-").count()
    for number in range(cloned, (total - sum(sizes.values())) // SMALL):
        with transaction.atomic():
            clone(workspace, small, number)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
