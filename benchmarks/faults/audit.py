"""Compares what is stored with what was acknowledged."""

from collections import Counter

import psycopg

from benchmarks.faults.traffic import FACT, Traffic


def audit(traffic: Traffic, database_url: str) -> list[str]:
    """What is wrong, in words."""
    sent = traffic.acknowledged
    with psycopg.connect(database_url) as connection:
        stored = connection.execute(
            """
            SELECT external_id, text,
                (SELECT count(*) FROM memory_messagevector WHERE message_id = message.id),
                (SELECT count(*) FROM memory_capture WHERE message_id = message.id)
            FROM conversations_message AS message
            """
        ).fetchall()
    problems = []
    if sorted(stored) != sorted((id, message["text"], 1, 1) for id, message in sent.items()):
        whole = sum(row[2:] == (1, 1) for row in stored)
        problems.append(f"{len(sent)} acknowledged, {len(stored)} stored, {whole} processed once")
    if failed := traffic.client.get("/status/").json()["failed"]:
        problems.append(f"{failed} jobs were set aside")
    said = Counter(message["person"] for message in sent.values() if message["text"] == FACT)
    for person, times in said.items():
        memos = traffic.client.get("/memos/", params={"person": person}).json()["results"]
        if (counts := [memo["reinforcement_count"] for memo in memos]) != [times]:
            problems.append(f"{person} said one fact {times} times, but has memos with {counts}")
    return problems
