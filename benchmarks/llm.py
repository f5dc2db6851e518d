"""Run the talk cases with the LLM engine, and count its calls and tokens.

    python -m benchmarks.llm CASES.tsv [--each N] [--replay ANSWERS.jsonl] [--policy NAME=VALUE]

It uses the server that MEMOTIDE_LLM_MODEL and the OPENAI_ variables name, or else the local engine.
`--replay` answers from a file instead. Requests that the file lacks are written beside it, with no
label and in no order, for a model to answer. Add its answers and run again, until none is lacking.
"""

import argparse
import functools
import hashlib
import json
import os
import random
import re
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.evolution import LLM_SETTINGS, sender
from benchmarks.stack import Stack
from benchmarks.talk import Case, print_results, read_cases, run

#: A run's date must not make its requests new ones, and a case's number could hint at its label.
INCIDENTAL = re.compile(
    r"(?<=<said_at>).*(?=</said_at>)|\d{4}-\d\d-\d\d|(\d\d? )?\b[A-Z][a-z]+ 20\d\d\b|talk[-\d]*-\d+"
)
USAGE = "SELECT coalesce(sum(calls), 0), coalesce(sum(tokens), 0) FROM core_llmusage"


class Replay(ThreadingHTTPServer):
    def __init__(self, path: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        rows = map(json.loads, path.read_text().splitlines() if path.exists() else ())
        self.answers = {row["key"]: row["answer"] for row in rows}
        self.lacking: dict[str, list[str]] = {}
        self.steps = Counter[str]()

    def answer(self, request: dict[str, Any]) -> str:
        texts = [INCIDENTAL.sub("…", message["content"]) for message in request["messages"]]
        key = hashlib.sha256(texts[-1].encode()).hexdigest()[:8]
        self.steps[request["response_format"]["json_schema"]["name"]] += 1
        if key not in self.answers:
            self.lacking[key] = texts
        return json.dumps(self.answers.get(key))


class Handler(BaseHTTPRequestHandler):
    server: Replay

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = {"choices": [{"message": {"content": self.server.answer(request)}}]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def replaying(path: Path) -> Iterator[dict[str, str]]:
    with Replay(path) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        yield {"MEMOTIDE_LLM_MODEL": "replay", "OPENAI_BASE_URL": url}
        server.shutdown()
    print(f"Requests by schema: {dict(server.steps)}")
    if server.lacking:
        rows = ({"key": key, "messages": texts} for key, texts in sorted(server.lacking.items()))
        lacking = path.with_suffix(".lacking.jsonl")
        lacking.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        print(f"{len(server.lacking)} had no answer, so the figures do not count. See {lacking}.")


def sample(cases: Sequence[Case], each: int) -> list[Case]:
    groups = ([case for case in cases if case.expect == e] for e in ("update", "distinct"))
    return [case for group in groups for case in random.Random(0).sample(group, each)]


def measure(
    name: str, cases: Sequence[Case], env: Mapping[str, str], policy: Sequence[str]
) -> None:
    with Stack(env) as stack, stack.client() as client:
        stack.manage("policy", "default", *policy)

        @functools.cache
        def stop_llm() -> Any:
            """Contexts are left to the local engine, so only what happens to memos is measured."""
            fallbacks = client.get("/status/").json().get("fallbacks", [])
            stack.manage("policy", "default", "llm.daily_calls=0")
            return fallbacks

        def send(method: str, path: str, data: dict[str, Any]) -> Any:
            if path == "/context/":
                stop_llm()
            return sender(client)(method, path, data)

        results = run(send, lambda: stack.settle(client, timeout=7200), cases)
        with psycopg.connect(stack.database_url) as connection:
            [(calls, tokens)] = connection.execute(USAGE)
    print_results(name, results, mistakes=False)
    turns = (turn for case in cases for turn in f"{case.first} || {case.second}".split(" || "))
    said = sum(bool(turn) and not turn.startswith("A: ") for turn in turns)
    memos = sum(len(result.memos) for result in results)
    print(f"{said} messages made {memos} memos.")
    print(f"A message took {calls / said:.2f} calls and {tokens / said:.0f} tokens.")
    for row in stop_llm():
        print("{step} fell back {count} times: {cause}".format(**row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--each", type=int, help="draw this many updates, and as many distinct")
    parser.add_argument("--replay", type=Path, help="a file of answers")
    parser.add_argument("--policy", nargs="*", default=[], help="such as llm.timeout_seconds=600")
    arguments = parser.parse_args()
    cases = read_cases(arguments.cases)
    cases = sample(cases, arguments.each) if arguments.each else cases
    named = {name: os.environ[name] for name in LLM_SETTINGS if name in os.environ}
    with replaying(arguments.replay) if arguments.replay else nullcontext(named) as env:
        measure(arguments.cases.stem, cases, env, arguments.policy)


if __name__ == "__main__":
    main()
