import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import psycopg

from benchmarks.faults.audit import audit
from benchmarks.faults.deployments import Deployment
from benchmarks.faults.traffic import Traffic
from benchmarks.stack import is_healthy, wait_until

CLIENTS = 4
PATIENCE = 180
EMBEDDED = """
    SELECT 1 FROM memory_messagevector JOIN conversations_message AS message
    ON message.id = message_id WHERE external_id = %s
"""


@dataclass
class Report:
    acknowledged: int = 0
    retries: dict[str, int] = field(default_factory=dict)
    seconds_to_resume: dict[str, list[float]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def run(deployment: Deployment, *, messages: int, rounds: int) -> Report:
    """Each fault gets an equal share of the messages, and strikes half way through it."""
    stack, report = deployment.stack, Report()
    schedule = list(deployment.faults.items()) * rounds
    stack.key()
    stack.manage("policy", "default", "limits.requests_per_minute=1000000")
    with stack.client() as client, ThreadPoolExecutor(CLIENTS) as clients:
        traffic = Traffic(client, deployment.urls)
        for index, (name, strike) in enumerate(schedule):
            share = range(
                messages * index // len(schedule), messages * (index + 1) // len(schedule)
            )
            half = len(share) // 2
            list(clients.map(traffic.send, share[:half]))
            rest = clients.map(traffic.send, share[half:-1])
            seconds = _time_recovery(deployment, strike, traffic, probe=share[-1])
            report.seconds_to_resume.setdefault(name, []).append(round(seconds, 1))
            list(rest)
            stack.settle(client)
        report.problems = audit(traffic, stack.database_url)
    report.acknowledged, report.retries = len(traffic.acknowledged), dict(traffic.retries)
    return report


def _time_recovery(
    deployment: Deployment, strike: Callable[[], object], traffic: Traffic, *, probe: int
) -> float:
    """Until every server answers, and the jobs in hand at the fault and one sent after are done."""

    def ask(sql: str, *values: object) -> list[int] | None:
        url = deployment.stack.database_url
        with suppress(psycopg.OperationalError), psycopg.connect(url) as connection:
            return [row[0] for row in connection.execute(sql, values)]
        return None

    def has_resumed() -> bool:
        return (
            ask("SELECT id FROM core_job WHERE id = ANY(%s)", in_hand) == []
            and bool(ask(EMBEDDED, f"m{probe}"))
            and all(map(is_healthy, deployment.urls))
        )

    in_hand = ask("SELECT id FROM core_job WHERE leased_until > now()")
    strike()
    struck = time.monotonic()
    traffic.send(probe)
    wait_until(has_resumed, "work to resume", PATIENCE)
    return time.monotonic() - struck
