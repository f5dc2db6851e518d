"""Prints the changes that the model sees between messages and memos that were written apart.

    python -m training.mine [--messages 5000] > mistakes.txt

Each message meets the nearest of 150 other memos, as it would in use. Most of what is printed is a
mistake. Strike out the real changes, and add the rest to `examples/mistakes.txt`.
"""

import argparse
import random
from functools import cache

from core.embeddings.local import LocalEmbedder
from memory.inference import effects
from memory.inference.passages import ASSISTANT, SELF, Effect, Passage

from .examples import EMBEDDER, OTHER, read_examples

CROWD, LEAST = 150, 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, examples = random.Random(arguments.seed), read_examples()
    embedder = LocalEmbedder(EMBEDDER)
    vector = cache(lambda text: embedder.embed([text])[0])
    memos = sorted({example.memo for example in examples})
    for example in chance.sample(examples, arguments.messages):
        said = vector(example.passage.text)
        others = [memo for memo in chance.sample(memos, CROWD) if memo != example.memo]
        memo = max(others, key=lambda memo: vector(memo) @ said)
        found = effects(example.passage, memo)
        if 1 - found[Effect.UNTOUCHED] - found[Effect.SAME] >= LEAST:
            print(f"{memo}\n  {OTHER}: {_written(example.passage)}\n", flush=True)


def _written(passage: Passage) -> str:
    marks = {ASSISTANT: "A: ", SELF: "", "": ""}
    turns = (*passage.before, (passage.speaker, passage.text))
    return " || ".join(marks.get(who, f"{who}: ") + words for who, words in turns)


if __name__ == "__main__":
    main()
