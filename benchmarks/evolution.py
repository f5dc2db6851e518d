"""Write pairs of statements through POST /memos/, and count what became of each pair.

    python -m benchmarks.evolution [CASES.tsv ...] [--sick SICK.tsv] [--backwards] [--mistakes]

With MEMOTIDE_LLM_MODEL and the OPENAI_ variables set, it measures the LLM engine.
"""

import argparse
import csv
import os
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import httpx2

from benchmarks.stack import Stack

CASES = Path(__file__).with_name("cases")
LLM_SETTINGS = ("MEMOTIDE_LLM_MODEL", "MEMOTIDE_LLM_EXTRA", "OPENAI_BASE_URL", "OPENAI_API_KEY")
OUTCOMES = REINFORCED, SUPERSEDED, KEPT = "reinforced", "superseded", "both kept"
WANTED = {"same": REINFORCED, "update": SUPERSEDED, "distinct": KEPT}

#: Sends a method, a path and a body or query, and returns the parsed answer.
Send = Callable[[str, str, dict[str, Any]], Any]


class Case(NamedTuple):
    label: str
    first: str
    second: str


class Result(NamedTuple):
    case: Case
    outcome: str
    llm_verified: bool


def sender(client: httpx2.Client) -> Send:
    def send(method: str, path: str, data: dict[str, Any]) -> Any:
        answer = client.get(path, params=data) if method == "get" else client.post(path, json=data)
        return answer.raise_for_status().json()

    return send


def read_cases(path: Path, columns: Sequence[str] = ("expect", "first", "second")) -> list[Case]:
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Case(*(row[column] for column in columns)) for row in rows]


def run(send: Send, case: Case, *, backwards: bool = False) -> Result:
    """The second statement is said a week after the first, whichever of them arrives first."""
    person, now = uuid.uuid4().hex, datetime.now(UTC)
    writes = [(case.first, now - timedelta(days=7)), (case.second, now)]
    for text, at in reversed(writes) if backwards else writes:
        body = {"person": person, "text": text, "at": at.isoformat()}
        decision = send("post", "/memos/", body)
    memos = send("get", "/memos/", {"person": person, "status": "all"})["results"]
    ended = [memo for memo in memos if memo["status"] == "superseded" or memo["state"] == "done"]
    outcome = REINFORCED if len(memos) == 1 else SUPERSEDED if ended else KEPT
    if outcome == SUPERSEDED and ended[0]["text"] != case.first:
        raise RuntimeError(f"The later statement gave way to the earlier: {case}")
    return Result(case, outcome, decision["llm_verified"])


def print_rows(name: str, results: list[Result]) -> None:
    for label in dict.fromkeys(result.case.label for result in results):
        rows = [result for result in results if result.case.label == label]
        counts = Counter(row.outcome for row in rows)
        cells = " | ".join(f"{counts[key]} ({counts[key] / len(rows):.0%})" for key in OUTCOMES)
        by_llm = sum(row.llm_verified for row in rows)
        print(f"| {name} | {label.lower()} | {len(rows)} | {cells} | {by_llm} |", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(CASES.glob("evolution*.tsv")))
    parser.add_argument("--sick", type=Path, help="a file of the SICK data set")
    parser.add_argument("--backwards", action="store_true", help="send the later statement first")
    parser.add_argument("--mistakes", action="store_true", help="list the pairs that went wrong")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    sets = {path.stem: read_cases(path) for path in arguments.cases}
    if arguments.sick:
        sets["SICK"] = read_cases(
            arguments.sick, ("entailment_judgment", "sentence_A", "sentence_B")
        )
    env = {name: os.environ[name] for name in LLM_SETTINGS if name in os.environ}
    print(f"Engine: {env.get('MEMOTIDE_LLM_MODEL') or 'local'}\n")
    print("| Set | Label | Pairs | Reinforced | Superseded | Both kept | Judged by the LLM |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    results = []
    with Stack(env) as stack, stack.client() as client:
        for name, cases in sets.items():
            found = [run(sender(client), case, backwards=arguments.backwards) for case in cases]
            print_rows(name, found)
            results += found
    for case, outcome, _ in results if arguments.mistakes else ():
        if outcome != WANTED.get(case.label, outcome):
            print(f"{case.label}, but {outcome}: {case.first} / {case.second}")


if __name__ == "__main__":
    main()
