# ruff: noqa: E402
"""Ranks every message of an audience, to see what the shortcuts of a real search lose.

It reads queries as JSON on standard input, and prints the ids of the best for each.
"""

import json
import sys
from collections import defaultdict

import django
import numpy as np

django.setup()

from django.db.models import BinaryField, Func

from conversations.audiences import readers_named
from conversations.models import Message, Person
from core.embeddings import active_model
from memory.models import MessagePosting, MessageVector
from memory.search import Query, embed_query
from memory.search.cues import Cues
from memory.search.pool import Pool, PoolRow
from memory.search.ranking import rank
from memory.search.scope import Scope, read_scope
from memory.search.service import make_probe

DEPTH = 30
ENTRY = [f"entry__{name}" for name in ("speaker", "length", "asks", "first_day", "last_day")]


class Everything:
    def __init__(self, person: Person) -> None:
        self.person, self.model = person, active_model()
        self.readers = readers_named(person.workspace, [person.external_id])
        messages = Message.objects.visible_to(self.readers).order_by("session", "at", "pk")
        self.names = dict(messages.values_list("pk", "external_id"))
        packed = Func("embedding", function="halfvec_send", output_field=BinaryField())
        stored = MessageVector.objects.filter(audience__in=messages.values("audience").order_by())
        vectors = dict(stored.values_list("message", packed))
        self.rows: list[tuple] = []
        last: dict[int | None, int] = {}
        for pk, session, at, speaker, *entry in messages.values_list("pk", "session", "at", *ENTRY):
            self.rows.append((pk, at.date(), speaker, False, *entry, session, last.get(session)))
            last[session] = pk
        self.vectors = np.array(
            [np.frombuffer(vectors[row[0]], ">f2", offset=4) for row in self.rows], dtype=np.float32
        )

    def best(self, text: str) -> list[str]:
        weights = self.person.workspace.policy.search.weights
        scope = read_scope(self.readers, text, self.model)
        cues = make_probe(Query(text, person=self.person), scope, self.model).cues
        ranked = rank(self.all_messages(scope, cues), cues, self.model.calibration, weights, DEPTH)
        return [self.names[entry.candidate.id] for entry in ranked]

    def all_messages(self, scope: Scope, cues: Cues) -> Pool:
        postings = MessagePosting.objects.filter(
            audience__in=scope.audience_ids, term__in=[*cues.terms, *cues.name_terms]
        )
        weights: dict[int, dict[str, float]] = defaultdict(dict)
        frequencies: dict[str, int] = defaultdict(int)
        for message, term, weight in postings.values_list("message", "term", "weight"):
            weights[message][term] = weight
            frequencies[term] += 1
        cosines = (self.vectors @ embed_query(cues.topic)).tolist()
        candidates = [
            PoolRow(pk, cosine, weights.get(pk), *rest)
            for (pk, *rest), cosine in zip(self.rows, cosines, strict=True)
        ]
        return Pool(candidates, len(candidates), frequencies)


if __name__ == "__main__":
    everything = Everything(Person.objects.get(external_id=sys.argv[1]))
    print(json.dumps([everything.best(text) for text in json.load(sys.stdin)]))
