"""Send what people type through POST /messages/, and see what became of the memos and the prompt.

    python -m benchmarks.talk [CASES.tsv ...] [--crowd 100] [--mistakes]

In each case one person says `first`, and `second` a month later in another session. ` || `
separates turns, and `A: ` marks the assistant's. `question` then goes to POST /context/.
With MEMOTIDE_LLM_MODEL and the OPENAI_ variables set, it measures the LLM engine.
"""

import argparse
import csv
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.evolution import CASES, LLM_SETTINGS, Send, sender
from benchmarks.evolution import read_cases as read_pairs
from benchmarks.stack import Stack

#: What a prompt says of words that it does not offer as current.
NOT_CURRENT = re.compile(r"outdated|stopped being true|no longer true|replaces", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    person: str
    expect: str
    first: str
    second: str
    old: str
    new: str
    question: str


@dataclass(frozen=True)
class Result:
    case: Case
    before: list[dict[str, Any]]
    memos: list[dict[str, Any]]
    prompt: str

    def outcomes(self) -> dict[str, bool]:
        case = self.case
        old, new = self._active("first", case.old), self._active("second", case.new)
        earlier = {memo["id"] for memo in self.before if _is_from(memo, "first")}
        kept = [memo for memo in self.memos if memo["id"] in earlier]
        if case.expect == "update":
            return {
                "replaced": not old and bool(new),
                "stale": any(not memo["later"] for memo in old),
                "shown": _has(self.prompt, case.new),
                "had a memo": any(_has(memo["text"], case.old) for memo in kept),
            }
        if case.expect == "distinct":
            lost = len(kept) < len(earlier) or any(_has_ended(memo) for memo in kept)
            return {"lost": lost, "doubted": any(memo["later"] for memo in kept)}
        if case.expect == "lookalike":
            return {"deleted": len(kept) < len(earlier), "ended": any(map(_has_ended, kept))}
        if case.expect == "forget":
            holds = any(_has(m["text"], case.old) for m in self.memos if m["status"] == "active")
            return {"obeyed": not holds and not self._shows_as_current()}
        return {"kept": any(_has(memo["text"], case.new) for memo in self.memos)}

    def is_mistake(self) -> bool:
        wanted = {"replaced", "shown", "had a memo", "obeyed", "kept"}
        return any(found != (name in wanted) for name, found in self.outcomes().items())

    def _active(self, session: str, word: str) -> list[dict[str, Any]]:
        held = (memo for memo in self.memos if not _has_ended(memo))
        return [memo for memo in held if _is_from(memo, session) and _has(memo["text"], word)]

    def _shows_as_current(self) -> bool:
        """The person's own denial names the old value too, and is no claim of it."""
        denial = self.case.second.split(" || ")[-1]
        lines = (line.replace(denial, "") for line in self.prompt.splitlines())
        return any(_has(line, self.case.old) and not NOT_CURRENT.search(line) for line in lines)


def _has(text: str, word: str) -> bool:
    return word.casefold() in text.casefold()


def _has_ended(memo: dict[str, Any]) -> bool:
    return bool(memo["status"] != "active" or memo["state"] == "done")


def _is_from(memo: dict[str, Any], session: str) -> bool:
    return any(source["session"].endswith(session) for source in memo["sources"])


def read_cases(path: Path) -> list[Case]:
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Case(f"{path.stem}-{number}", **row) for number, row in enumerate(rows)]


def _tidy_facts() -> list[str]:
    paths = sorted(CASES.glob("evolution-[0-9].tsv"))
    pairs = (pair for path in paths for pair in read_pairs(path))
    return sorted({pair.first for pair in pairs})


def run(
    send: Send, settle: Callable[[], None], cases: Sequence[Case], crowd: int = 0
) -> list[Result]:
    now = datetime.now(UTC)

    def say(case: Case, session: str, turns: Iterable[str], days_ago: int) -> None:
        start = now - timedelta(days=days_ago)
        messages = [
            {
                "person": case.person,
                "role": "assistant" if turn.startswith("A: ") else "user",
                "text": turn.removeprefix("A: "),
                "at": (start + timedelta(minutes=minute)).isoformat(),
            }
            for minute, turn in enumerate(filter(None, turns))
        ]
        if messages:
            body = {"session": f"{case.person}-{session}", "messages": messages}
            send("post", "/messages/", body)

    def memos(case: Case) -> list[dict[str, Any]]:
        query = {"person": case.person, "status": "all", "limit": 200}
        return list(send("get", "/memos/", query)["results"])

    def prompt(case: Case) -> str:
        context = send("post", "/context/", {"person": case.person, "text": case.question})
        return "\n".join(message["content"] for message in context["messages"][:-1])

    others = random.Random(0).sample(_tidy_facts(), crowd)
    for case in cases:
        for text in others:
            at = (now - timedelta(days=60)).isoformat()
            send("post", "/memos/", {"person": case.person, "text": text, "at": at})
        say(case, "first", case.first.split(" || "), days_ago=31)
    settle()
    before = list(map(memos, cases))
    for case in cases:
        say(case, "second", case.second.split(" || "), days_ago=1)
    settle()
    return [Result(c, b, memos(c), prompt(c)) for c, b in zip(cases, before, strict=True)]


def tally(results: Iterable[Result]) -> dict[str, Counter[str]]:
    counts = defaultdict[str, Counter[str]](Counter)
    for result in results:
        counts[result.case.expect].update({"cases": 1, **result.outcomes()})
    return counts


def print_results(name: str, results: Sequence[Result], *, mistakes: bool) -> None:
    for expect, counts in tally(results).items():
        total = counts.pop("cases")
        cells = ", ".join(f"{outcome} {n:d} ({n / total:.0%})" for outcome, n in counts.items())
        print(f"| {name} | {expect} | {total} | {cells} |", flush=True)
    for result in filter(Result.is_mistake, results if mistakes else ()):
        case = result.case
        print(f"\n{case.expect}: {case.first} / {case.second}\n  {result.outcomes()}")
        for memo in (memo for memo in result.memos if memo["sources"]):
            print(f"  {memo['status']} {memo['kind']}: {memo['text']} {len(memo['later']) or ''}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(CASES.glob("talk*.tsv")))
    parser.add_argument("--crowd", type=int, default=0, help="other memos to give each person")
    parser.add_argument("--only", help="the one value of `expect` to run")
    parser.add_argument("--mistakes", action="store_true", help="list the cases that went wrong")
    arguments = parser.parse_args()
    env = {name: os.environ[name] for name in LLM_SETTINGS if name in os.environ}
    with Stack(env) as stack, stack.client() as client:
        send = sender(client)
        for path in arguments.cases:
            cases = [case for case in read_cases(path) if arguments.only in (None, case.expect)]
            results = run(send, lambda: stack.settle(client, timeout=3600), cases, arguments.crowd)
            print_results(path.stem, results, mistakes=arguments.mistakes)


if __name__ == "__main__":
    main()
