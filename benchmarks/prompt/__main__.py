"""Evidence in the prompt, and its size, through the HTTP API and beside a plain BM25 baseline."""

import argparse
import random
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import httpx2

from benchmarks.prompt import changes, histories, scores
from benchmarks.prompt.histories import History, Json
from benchmarks.stack import Stack

PROMPTS, SEED = 100, 0


def parse() -> argparse.Namespace:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--locomo", type=Path, help="conversations in LoCoMo's format")
    options.add_argument("--beam", type=Path, help="people's sessions and questions, from BEAM")
    options.add_argument("--prefeval", type=Path, help="the same, from PrefEval")
    options.add_argument("--crowd", type=Path, help="a table of talk, to ask PrefEval's again in")
    options.add_argument("--home", type=Path, help="keep the data here, and reuse it next time")
    options.add_argument("--first", type=int, help="take only this many histories of each file")
    options.add_argument("--every", type=int, default=1, help="ask only every nth question")
    options.add_argument("--changes", type=Path, help="list supersessions and instructions here")
    options.add_argument(
        "--prompts",
        type=Path,
        nargs=2,
        metavar=("PROMPTS", "ANSWERS"),
        help="write 100 random LoCoMo prompts to one file, and their right answers to another",
    )
    arguments = options.parse_args()
    if not (arguments.locomo or arguments.beam or arguments.prefeval):
        options.error("Name at least one of --locomo, --beam and --prefeval.")
    return arguments


def collections(arguments: argparse.Namespace) -> dict[str, list[History]]:
    found = {}
    if arguments.locomo:
        found["LoCoMo"] = histories.read_locomo(arguments.locomo)
    if arguments.beam:
        found["BEAM"] = histories.read_beam(arguments.beam)
    if arguments.prefeval:
        found["PrefEval"] = histories.read_preferences(arguments.prefeval)
    if arguments.prefeval and arguments.crowd:
        found["PrefEval, crowded"] = histories.read_preferences(arguments.prefeval, arguments.crowd)
    return {name: each[: arguments.first] for name, each in found.items()}


def write_prompts(scored: list[scores.Score], prompts: Path, answers: Path) -> None:
    """The answers go in a file of their own, so that whoever answers need never see them."""
    sample = list(enumerate(random.Random(SEED).sample(scored, min(PROMPTS, len(scored))), 1))
    with prompts.open("w", encoding="utf-8") as file:
        for number, score in sample:
            print(f"===== {number} =====", file=file)
            for message in score.messages:
                print(f"[{message['role']}]\n{message['content']}", file=file)
    with answers.open("w", encoding="utf-8") as file:
        for number, score in sample:
            question = score.question
            print(number, question.ability, question.text, question.answer, sep="\t", file=file)


def main() -> None:
    arguments = parse()
    loaded = collections(arguments)
    with Stack(home=arguments.home) as stack, ExitStack() as clients:

        @cache
        def client(workspace: str) -> httpx2.Client:
            return clients.enter_context(stack.client(workspace))

        def ask(history: History, body: Json) -> Json:
            answer = client(history.workspace).post("/context/", json=body)
            return dict(answer.raise_for_status().json())

        for name, collection in loaded.items():
            for history in collection:
                history.send(client(history.workspace))
                stack.settle(client(history.workspace))
            scored = [s for h in collection for s in scores.score(ask, h, arguments.every)]
            scores.report(name, scored)
            scores.report_off_topic(ask, collection[0])
            memos = {h: changes.memos_of(client(h.workspace), h) for h in collection}
            changes.report(memos)
            if arguments.changes:
                changes.write(arguments.changes, memos)
            if name == "LoCoMo" and arguments.prompts:
                write_prompts(scored, *arguments.prompts)


if __name__ == "__main__":
    main()
