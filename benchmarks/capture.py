"""How much of what is worth keeping capture finds, and how much junk it lets in.

python -m benchmarks.capture [--misses] [CASES.tsv ...]
python -m benchmarks.capture --locomo FILE [--seed N] [--sample 100]

With MEMOTIDE_LLM_MODEL set, `--workspace NAME` runs the LLM engine and counts its calls there.
"""

import argparse
import csv
import json
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import django

from memory import capture
from memory.capture import Statement, Utterance
from memory.capture.local import engine as local

CASES = Path(__file__).with_name("cases")
SAID_AT = datetime(2023, 5, 24, 12, tzinfo=UTC)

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
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    outcomes = []
    for row in rows:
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


def report_locomo(path: Path, engine: Engine, seed: int, sample: int) -> None:
    """Print random memos beside their sources, to be read."""
    seconds: list[float] = []
    memos: list[tuple[Utterance, Statement]] = []
    for utterance in _locomo_turns(path):
        started = time.process_time()
        memos += [(utterance, statement) for statement in engine(utterance)]
        seconds.append(time.process_time() - started)
    for number, (source, memo) in enumerate(random.Random(seed).sample(memos, sample), start=1):
        print(f"{number}. [{memo.kind}] {memo.text}\n     {source.at:%a %d %b %Y}: {source.text}")
    print(
        f"{len(memos)} memos from {len(seconds)} turns; a turn takes "
        f"{statistics.median(seconds) * 1000:.1f} ms of CPU at the median and "
        f"{statistics.mean(seconds) * 1000:.1f} ms on average"
    )


def _locomo_turns(path: Path) -> Iterator[Utterance]:
    for sample in json.loads(path.read_text("utf-8")):
        conversation = sample["conversation"]
        for name in (name for name, value in conversation.items() if isinstance(value, list)):
            started = conversation[f"{name}_date_time"]
            at = datetime.strptime(started, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            for turn in conversation[name]:
                image = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                yield Utterance(" ".join(turn["text"].split()) + image, at, turn["speaker"])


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
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(CASES.glob("capture-*.tsv")))
    parser.add_argument("--misses", action="store_true", help="list the rows that went wrong")
    parser.add_argument("--workspace", help="use this workspace and the configured engine")
    parser.add_argument("--locomo", type=Path, help="sample memos from a file in LoCoMo's format")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, default=100)
    arguments = parser.parse_args()
    engine = _engine(arguments.workspace)
    if arguments.locomo:
        report_locomo(arguments.locomo, engine, arguments.seed, arguments.sample)
    else:
        report_cases(arguments.cases, engine, arguments.misses)


if __name__ == "__main__":
    main()
