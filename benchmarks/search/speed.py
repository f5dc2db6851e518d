"""Ingest, search and context against mem0, taking turns in one run."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import psycopg

from benchmarks.search import locomo
from benchmarks.search.locomo import Conversation
from benchmarks.search.options import parser
from benchmarks.search.peer import MODEL, Peer
from benchmarks.stack import Stack
from core.embeddings.providers import embedder_for

Figures = dict[str, list[float]]

UNEMBEDDED = "SELECT EXISTS (SELECT FROM core_job WHERE kind = 'memory.embed_messages')"
CLOSEST = """
    SELECT message_id FROM memory_messagevector WHERE audience_id = %s
    ORDER BY embedding <#> %s::halfvec LIMIT 10
"""
AUDIENCE = """
    SELECT audience_id FROM conversations_message m JOIN core_workspace w ON w.id = workspace_id
    WHERE w.name = %s LIMIT 1
"""


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def warm_up(stack: Stack, peer: Peer) -> None:
    """So that neither side is timed loading its models."""
    with stack.client("warm-up") as client:
        for text in ("I live in Lviv.", "I moved to Porto.", "My home is in Porto."):
            body = {"messages": [{"person": "ana", "text": text}]}
            client.post("/messages/?wait=true", json=body).raise_for_status()
            client.post("/context/", json={"person": "ana", "text": text}).raise_for_status()
            peer.add("warm-up", text, "id")
            peer.search("warm-up", text)


def ingest(
    stack: Stack, database: psycopg.Connection, peer: Peer, talk: Conversation, totals: Figures
) -> None:
    with stack.client(talk.name) as client:
        started = time.perf_counter()
        talk.send(client)
        totals["stored"].append(time.perf_counter() - started)
        while database.execute(UNEMBEDDED).fetchone() == (True,):
            time.sleep(0.05)
        totals["stored and embedded"].append(time.perf_counter() - started)
        stack.settle(client)
        totals["fully processed"].append(time.perf_counter() - started)
    totals["mem0 add"] += [peer.add(talk.name, f"{t.speaker}: {t.text}", t.id) for t in talk.turns]


def ask(
    stack: Stack, database: psycopg.Connection, peer: Peer, talk: Conversation, times: Figures
) -> list[float]:
    """Returns mem0's recalls. Each question goes to one route, so no cached vector is reused."""
    [(audience,)] = database.execute(AUDIENCE, [talk.name])
    embedder, recalls = embedder_for(f"local:{MODEL}"), []
    sessions = cycle(dict.fromkeys(turn.session for turn in talk.turns))

    def floor(text: str) -> None:
        vector = str(embedder.embed([text])[0].round(4).astype(float).tolist())
        database.execute(CLOSEST, [audience, vector]).fetchall()

    def context(text: str) -> None:
        body = {"person": talk.speakers[0], "session": next(sessions), "text": text}
        client.post("/context/", json=body).raise_for_status()

    with stack.client(talk.name) as client:
        routes: list[tuple[str, Callable[[str], object]]] = [
            ("search, messages", partial(talk.search, client)),
            ("search, with memos", partial(talk.search, client, types=["message", "memo"])),
            ("context", context),
        ]
        for number, question in enumerate(talk.questions):
            name, route = routes[number % len(routes)]
            times[name].append(seconds(partial(route, question.text)))
            times["floor"].append(seconds(partial(floor, question.text)))
            taken, ids = peer.search(talk.name, question.text)
            times["mem0 search"].append(taken)
            recalls.append(question.recall(ids))
    return recalls


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--mem0", type=Path, required=True, help="the python that has mem0ai")
    options.add_argument("--conversations", type=int, help="use only the first few")
    arguments = options.parse_args()
    talks = locomo.read(arguments.file)[: arguments.conversations]
    totals: Figures = defaultdict(list)
    times: Figures = defaultdict(list)
    with (
        Stack(home=arguments.home) as stack,
        psycopg.connect(stack.database_url, autocommit=True) as database,
        closing(Peer(arguments.mem0)) as peer,
    ):
        warm_up(stack, peer)
        for talk in talks:
            ingest(stack, database, peer, talk, totals)
        turns = sum(len(talk.turns) for talk in talks)
        for name, taken in totals.items():
            ratio = sum(totals["mem0 add"]) / sum(taken)
            print(f"{name:<22}{turns / sum(taken):7.1f} a second  {ratio:5.2f} × mem0", flush=True)
        recalls = [recall for talk in talks for recall in ask(stack, database, peer, talk, times)]
    for name, taken in times.items():
        median, p95 = 1000 * np.percentile(taken, [50, 95])
        ratio = np.median(taken) / np.median(times["mem0 search"])
        print(f"{name:<22}median {median:5.1f} ms  p95 {p95:5.1f} ms  {ratio:5.2f} × mem0")
    print(f"mem0's recall@10: {100 * np.mean(recalls):.1f}")


if __name__ == "__main__":
    main()
