"""How much of what is worth keeping capture finds, and how much junk it lets in.

python -m benchmarks.capture [--misses]
python -m benchmarks.capture --history FILE [--kinds instruction boundary] [--sample 100]

With MEMOTIDE_LLM_MODEL set, `--workspace NAME` runs the LLM engine and counts its calls there.
"""

import argparse
import csv
import json
import os
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import django

from memory import capture
from memory.capture import EarlierTurn, Statement, Utterance
from memory.capture.local import engine as local

CASES = Path(__file__).with_name("cases")
SAID_AT = datetime(2023, 5, 24, 12, tzinfo=UTC)
MAX_TURNS = 4

Row = dict[str, str]
Engine = Callable[[Utterance], list[Statement]]


@dataclass(frozen=True)
class Outcome:
    expected: str
    text: str
    statements: list[Statement]

    @property
    def is_right(self) -> bool:
        kinds = {statement.kind for statement in self.statements}
        return self.expected in (kinds or {"none"})


def run_cases(path: Path, engine: Engine) -> list[Outcome]:
    outcomes = []
    for row in _rows(path):
        utterance = Utterance(row["text"].replace("\\n", "\n"), SAID_AT, "Ana", row["session_kind"])
        outcomes.append(Outcome(row["expect"], row["text"], engine(utterance)))
    return outcomes


def report_cases(paths: list[Path], engine: Engine, show_misses: bool) -> None:
    print("| Set | Worth keeping, captured | Of those, right kind | `none`, captured |")
    print("| --- | --- | --- | --- |")
    for path in paths:
        outcomes = run_cases(path, engine)
        worthy = [outcome for outcome in outcomes if outcome.expected != "none"]
        shares = (
            [bool(outcome.statements) for outcome in worthy],
            [outcome.is_right for outcome in worthy if outcome.statements],
            [not outcome.is_right for outcome in outcomes if outcome.expected == "none"],
        )
        print(f"| {path.stem} | {' | '.join(map(_share, shares))} |")
        for miss in (outcome for outcome in outcomes if show_misses and not outcome.is_right):
            found = [(statement.kind, statement.text) for statement in miss.statements]
            print(f"  {miss.expected}: {miss.text} -> {found}")


def report_typed(paths: list[Path], engine: Engine, show_misses: bool) -> None:
    """A row is right if a memo has its word, or if it has no word and makes no memo."""
    for path in paths:
        results: dict[str, list[bool]] = defaultdict(list)
        for row in _rows(path):
            texts = [statement.text for statement in engine(exchange(*row["text"].split(" || ")))]
            is_right = row["word"].lower() in " ".join(texts).lower() if row["word"] else not texts
            results[row["said_as"]].append(is_right)
            if show_misses and not is_right:
                print(f"  {row['text']} -> {texts}")
        print(path.stem, *(f"{name} {_share(each)}" for name, each in results.items()), sep=" | ")


def exchange(*turns: str) -> Utterance:
    """The last turn, read after the others. "A: " marks the assistant's."""
    earlier = tuple(
        EarlierTurn("assistant", text[3:]) if text.startswith("A: ") else EarlierTurn("user", text)
        for text in turns[:-1]
    )
    return Utterance(turns[-1], SAID_AT, "Ana", earlier=earlier)


def report_history(path: Path, engine: Engine, kinds: list[str], seed: int, sample: int) -> None:
    """Print random memos beside their sources, to be read."""
    seconds: list[float] = []
    memos: list[tuple[Utterance, Statement]] = []
    for utterance in history(path):
        started = time.process_time()
        memos += [(utterance, statement) for statement in engine(utterance)]
        seconds.append(time.process_time() - started)
    chosen = [pair for pair in memos if not kinds or pair[1].kind in kinds]
    for source, memo in random.Random(seed).sample(chosen, min(sample, len(chosen))):
        print(f"[{memo.kind}] {memo.text}\n     {source.at:%a %d %b %Y}: {source.text[:600]!r}")
    print(dict(Counter(memo.kind for _, memo in memos).most_common()))
    print(
        f"{len(memos)} memos from {len(seconds)} turns; a turn takes "
        f"{statistics.median(seconds) * 1000:.1f} ms of CPU at the median and "
        f"{statistics.mean(seconds) * 1000:.1f} ms on average"
    )


def history(path: Path) -> Iterator[Utterance]:
    """Each person's turn in a file of LoCoMo's or BEAM's, with the turns before it."""
    for entry in json.loads(path.read_text("utf-8")):
        sessions = entry["sessions"].values() if "sessions" in entry else _locomo_sessions(entry)
        for turns in sessions:
            for number, turn in enumerate(turns):
                if turn["role"] == "user":
                    yield _utterance(turn, turns[max(0, number - MAX_TURNS) : number])


def _utterance(turn: Row, before: list[Row]) -> Utterance:
    speaker = turn.get("speaker", "")
    earlier = tuple(
        EarlierTurn(each["role"], each["text"], name if name != speaker else "")
        for each in before
        for name in [each.get("speaker", "")]
    )
    return Utterance(turn["text"], datetime.fromisoformat(turn["at"]), speaker, earlier=earlier)


def _locomo_sessions(entry: dict[str, Any]) -> Iterator[list[Row]]:
    conversation = entry["conversation"]
    for name in (name for name, value in conversation.items() if isinstance(value, list)):
        started = conversation[f"{name}_date_time"]
        at = datetime.strptime(started, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        yield [turn | {"role": "user", "at": at.isoformat()} for turn in conversation[name]]


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _share(results: list[bool]) -> str:
    return f"{sum(results)}/{len(results)} ({sum(results) / max(1, len(results)):.1%})"


def _engine(workspace_name: str | None) -> Engine:
    if workspace_name is None:
        local.extract(Utterance("I am loading the models.", SAID_AT))
        return local.extract
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from core.models import Workspace

    return partial(capture.extract, Workspace.objects.get(name=workspace_name))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--misses", action="store_true", help="list the rows that went wrong")
    parser.add_argument("--workspace", help="use this workspace and the configured engine")
    parser.add_argument("--history", type=Path, help="sample the memos of LoCoMo or BEAM")
    parser.add_argument("--kinds", nargs="*", default=[], help="sample only these kinds")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, default=100)
    arguments = parser.parse_args()
    engine = _engine(arguments.workspace)
    if arguments.history:
        report_history(arguments.history, engine, arguments.kinds, arguments.seed, arguments.sample)
    else:
        report_cases(sorted(CASES.glob("capture-*.tsv")), engine, arguments.misses)
        report_typed(sorted(CASES.glob("typed-*.tsv")), engine, arguments.misses)


if __name__ == "__main__":
    main()
