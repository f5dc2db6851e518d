import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from django.db import transaction

from benchmarks.chatter import fact
from benchmarks.in_process import Post, in_process
from benchmarks.text_time.texts import awkward, fill, prose

MOST = 4
TRIES = 3


def store(post: Post, text: str) -> None:
    message = {"person": "ana", "text": text}
    answered(post, "/messages/", {"session": "s1", "messages": [message]})


def process(post: Post, text: str) -> None:
    from core.jobs import drain
    from core.models import Job

    store(post, text)
    drain()
    if failure := Job.objects.exclude(error="").first():
        raise RuntimeError(f"{failure.kind}: {failure.error}")


def recall(post: Post, text: str) -> None:
    """The next turn, which has the text in its history."""
    store(post, text)
    context(post, "What did I just say?")


def context(post: Post, text: str) -> None:
    answered(post, "/context/", {"person": "ana", "session": "s1", "text": text})


def search(post: Post, text: str) -> None:
    answered(post, "/search/", {"person": "ana", "query": text})


def memo(post: Post, text: str) -> None:
    answered(post, "/memos/", {"person": "ana", "text": text})


def answered(post: Post, path: str, body: dict[str, object]) -> None:
    # A text that is over the budget of a prompt is refused, but only after it has been read.
    if (status := post(path, body).status_code) >= 300 and status != 422:
        raise RuntimeError(f"{path} answered {status}")


#: With the longest text that each takes.
ROUTES: dict[Callable[[Post, str], None], int] = {
    **dict.fromkeys([store, recall, context, search, process], 200_000),
    memo: 10_000,
}


def cost(send: Callable[[str], None], text: str) -> float:
    """This thread's processor time, models included. Every text meets the same database."""
    undone = transaction.atomic()
    # As in Django's own test cases, this lets a durable block run inside it.
    undone._from_testcase = True  # type: ignore[attr-defined]
    with undone:
        started = time.thread_time()
        send(text)
        transaction.set_rollback(True)
        return time.thread_time() - started


def compare(send: Callable[[str], None], length: int, options: argparse.Namespace) -> float:
    """Prints the costliest texts, and returns the highest ratio."""
    rng = random.Random(options.seed)
    cost(send, prose(min(length, 2000), rng))
    usual = statistics.median(cost(send, prose(length, rng)) for _ in range(TRIES))
    ratios = {}
    for name, piece in awkward(options.random, rng):
        # A first use loads word lists and compiles patterns, so a high figure is taken again. The
        # ends differ, which is where a pattern fails and what a cache would know a text by.
        for attempt in range(2):
            text = f"x{attempt} {fill(piece, length - 4, rng)}x"
            ratios[name] = cost(send, text) / usual
            if ratios[name] <= MOST / 2:
                break
    worst = sorted(ratios, key=ratios.__getitem__, reverse=True)
    shown = [name for place, name in enumerate(worst) if place < 3 or ratios[name] > MOST]
    print(f"prose {1000 * usual:,.0f} ms;", ", ".join(f"{n} {ratios[n]:.1f}" for n in shown))
    return ratios[worst[0]]


def main() -> int:
    names = [route.__name__ for route in ROUTES]
    parser = argparse.ArgumentParser("python -m benchmarks.text_time")
    parser.add_argument("--routes", nargs="+", choices=names, default=names)
    parser.add_argument("--lengths", nargs="+", type=int, default=[2000, 200_000])
    parser.add_argument("--random", type=int, default=50, help="how many texts chance makes")
    parser.add_argument("--seed", type=int, default=0)
    options, highest = parser.parse_args(), 0.0
    with in_process() as post:
        for number in range(10):
            process(post, fact(random.Random(number)))
        for route, limit in ROUTES.items():
            if route.__name__ in options.routes:
                for length in sorted({min(length, limit) for length in options.lengths}):
                    print(f"{route.__name__}, {length:,} characters: ", end="", flush=True)
                    highest = max(highest, compare(partial(route, post), length, options))
    return int(highest > MOST)


sys.exit(main())
