# ruff: noqa: E402
"""Searches an audience in two slow ways, to see what the shortcuts of a real search lose.

It reads queries as JSON on standard input, and prints two top tens for each.
"""

import json
import sys
from collections import defaultdict
from dataclasses import replace

import django
import numpy as np

django.setup()

from django.db.models import BinaryField, Func, Q

from conversations.audiences import readers_named
from conversations.models import Message, Person
from core.embeddings import active_model
from memory.models import MessagePosting, MessageVector
from memory.search import Query, embed_query
from memory.search.candidates import Effort, Probe, gather
from memory.search.corpora import MESSAGES
from memory.search.cues import Cues
from memory.search.pool import Candidate, Pool
from memory.search.ranking import rank
from memory.search.scope import Scope, read_scope
from memory.search.service import make_probe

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

    def top_tens(self, text: str) -> list[list[str]]:
        policy = self.person.workspace.policy.search
        scope = read_scope(self.readers, text, self.model)
        probe = make_probe(Query(text, person=self.person), scope, self.model, policy.candidates)
        pools = [self.nominated_exactly(scope, probe), self.all_messages(scope, probe.cues)]
        rankings = [rank(p, probe.cues, self.model.calibration, policy.weights, 10) for p in pools]
        return [[self.names[entry.candidate.id] for entry in best] for best in rankings]

    def nominated_exactly(self, scope: Scope, probe: Probe) -> Pool:
        """With every vector compared and every posting read."""
        shelves = [shelf._replace(indexed=False) for shelf in scope.shelves_of(MESSAGES)]
        return gather(MESSAGES, shelves, replace(probe, effort=Effort(*[10**9] * 4)), Q())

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
            Candidate(pk, cosine, weights.get(pk), *rest)
            for (pk, *rest), cosine in zip(self.rows, cosines, strict=True)
        ]
        return Pool(candidates, len(candidates), frequencies)


if __name__ == "__main__":
    everything = Everything(Person.objects.get(external_id=sys.argv[1]))
    print(json.dumps([everything.top_tens(text) for text in json.load(sys.stdin)]))
