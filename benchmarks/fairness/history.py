"""A person with thousands of memos, written to the tables, since capturing them takes too long.

Half are from private chats, with a reply each, and half from a channel that others write in.
"""

import random
import string

import numpy as np
from django.db import transaction

from benchmarks.chatter import CITIES, HOBBIES, small_talk
from conversations.models import Message
from conversations.services import NewMessage, create_session, store_messages
from core.embeddings import active_model
from core.models import Workspace
from memory.models import (
    AnchorVector,
    Capture,
    Memo,
    MemoChange,
    MemoVector,
    MessageVector,
    Reinforcement,
)
from memory.search.indexing.words import index_memos

FACTS_A_SESSION = 25


@transaction.atomic
def write(name: str, person: str, channel: str, memos: int) -> None:
    workspace, rng = Workspace.objects.get(name=name), random.Random(0)
    create_session(workspace=workspace, id=channel, kind="channel")
    stored = []
    for number in range(memos // FACTS_A_SESSION):
        is_private, messages = number % 2, []
        for _ in range(FACTS_A_SESSION):
            friend = "".join(rng.choices(string.ascii_lowercase, k=7)).title()
            text = f"My friend {friend} took up {rng.choice(HOBBIES)} in {rng.choice(CITIES)}."
            messages.append(NewMessage(text, person=person))
            if is_private:
                messages.append(NewMessage(f"How is {friend} finding it?", role="assistant"))
            elif rng.random() < 0.2:
                messages.append(NewMessage(small_talk(rng), person="colleague"))
                messages.append(NewMessage(f"No news. {small_talk(rng)}", role="assistant"))
        session = f"chat-{number}" if is_private else channel
        stored += store_messages(workspace=workspace, session=session, messages=messages).created
    facts = [m for m in stored if m.role == "user" and m.person and m.person.external_id == person]
    _derive(workspace, stored, facts)
    workspace.jobs.all().delete()


def _derive(workspace: Workspace, stored: list[Message], facts: list[Message]) -> None:
    model = active_model()
    vector = {"model": model, "embedding": np.asarray(model.embed([facts[0].text])[0])}
    memos = Memo.objects.bulk_create(
        Memo(
            workspace=workspace,
            text=m.text,
            kind=Memo.Kind.FACT,
            person=m.person,
            audience=m.audience,
            source_audience=m.audience,
            held_from=m.at,
        )
        for m in facts
    )
    pairs = list(zip(memos, facts, strict=True))
    anchors = Reinforcement.objects.bulk_create(
        Reinforcement(
            memo=memo,
            message=m,
            statement=m.text,
            person=m.person,
            said_at=m.at,
            type=Reinforcement.Type.ORIGINAL,
            shapes_text=True,
        )
        for memo, m in pairs
    )
    MemoChange.objects.bulk_create(
        MemoChange(workspace=workspace, memo=memo, message=m, action=MemoChange.Action.CREATED)
        for memo, m in pairs
    )
    index_memos(memos=memos)
    Capture.objects.bulk_create(Capture(message=m) for m in stored if m.role == "user")
    AnchorVector.objects.bulk_create(AnchorVector(reinforcement=a, **vector) for a in anchors)
    MemoVector.objects.bulk_create(MemoVector(memo=m, audience=m.audience, **vector) for m in memos)
    MessageVector.objects.bulk_create(
        MessageVector(workspace=workspace, message=m, audience=m.audience, **vector) for m in stored
    )
