"""How much slower the admin's lists are with 100,000 memos than with 1,000.

    python -m benchmarks.admin_lists

Two stacks run side by side and are asked in turn, so whatever else the machine does hits both.
"""

import argparse
import statistics
import time
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import psycopg

from benchmarks.stack import Stack

SMALL = 1000
COPY_ROWS = Path(__file__).with_suffix(".sql")
STATEMENTS = [
    "I have a dog called Rex.",
    "I work as an accountant.",
    "I want to run a marathon.",
    "I went to the opera yesterday.",
    "Remind me to renew my passport next week.",
]
HIRE = """
from django.contrib.auth.models import User
from core.models import Workspace
User.objects.create_user("staff", password="benchmark", is_staff=True).workspaces.set(
    Workspace.objects.all()
)
"""
PAGES = {
    "memos": "memory/memo/",
    "memos by strength": "memory/memo/?o=1",
    "memos by time": "memory/memo/?o=5",
    "memos, filtered": "memory/memo/?kind__exact=fact&status__exact=active",
    "memos, page 15": "memory/memo/?p=15",
    "one person's memos": "memory/memo/?person=2",
    "memos, searched": "memory/memo/?q=pets",
    "people": "conversations/person/",
    "dashboard": "",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memos", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with ExitStack() as running:
        stacks = {size: running.enter_context(Stack()) for size in (SMALL, options.memos)}
        for size, stack in stacks.items():
            fill(stack, size)
        browsers = [running.enter_context(closing(log_in(stack))) for stack in stacks.values()]
        print(f"{'median, ms':20}{SMALL:>9,}{options.memos:>9,}    ratio")
        for name, path in PAGES.items():
            rounds = [[load(each, path) for each in browsers] for _ in range(options.rounds + 1)]
            small, large = map(statistics.median, zip(*rounds[1:], strict=True))
            print(f"{name:20}{small:9.0f}{large:9.0f}{large / small:9.1f}", flush=True)


def fill(stack: Stack, memos: int) -> None:
    """A few memos go through the pipeline, and SQL copies them with their vectors."""
    with stack.client() as client:
        for text in STATEMENTS:
            client.post("/memos/", json={"person": "ana", "text": text}).raise_for_status()
        stack.settle(client)
    stack.manage("shell", "--command", HIRE)
    with psycopg.connect(
        stack.database_url, autocommit=True, cursor_factory=psycopg.ClientCursor
    ) as database:
        database.execute(COPY_ROWS.read_text(), {"memos": memos, "seeds": len(STATEMENTS)})
        database.execute("VACUUM ANALYZE")


def log_in(stack: Stack) -> httpx2.Client:
    browser = httpx2.Client(base_url=f"{stack.url}/admin/", timeout=120, trust_env=False)
    token = browser.get("login/").cookies["csrftoken"]
    login = {"username": "staff", "password": "benchmark", "csrfmiddlewaretoken": token}
    browser.post("login/", data=login)
    return browser


def load(browser: httpx2.Client, path: str) -> float:
    start = time.perf_counter()
    browser.get(path).raise_for_status()
    return (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    main()
