import argparse
import random
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.embeddings.local import LocalEmbedder
from memory.inference import ADAPTERS, base_weights, encode_pair
from memory.inference.passages import Effect

from .examples import EMBEDDER, Example, read_examples, varied
from .network import Network
from .news import fit_news

BATCH, LEARNING_RATE, RESUMED_RATE, WARM_UP = 24, 1.1e-3, 7e-4, 0.03
SMOOTHING, EARLY_WEIGHT = 0.005, 0.4
#: Every example of one memo in this many is kept out, to report on.
HELD_OUT = 60
EFFECTS = list(Effect)

Batch = tuple[Tensor, Tensor]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the change model on its examples.")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--output", type=Path, default=ADAPTERS)
    parser.add_argument("--resume", action="store_true", help="go on from the present weights")
    parser.add_argument("--bfloat16", action="store_true", help="faster on a CPU that has it")
    arguments = parser.parse_args()
    fit_news()
    torch.manual_seed(0)
    chance, embedder = random.Random(0), LocalEmbedder(EMBEDDER)
    vector = cache(lambda text: embedder.embed([text])[0])
    network = Network(base_weights(), torch.bfloat16 if arguments.bfloat16 else torch.float32)
    if arguments.resume:
        network.resume(np.load(ADAPTERS))
    rate = RESUMED_RATE if arguments.resume else LEARNING_RATE
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    for number in range(arguments.epochs):
        # Read each time, so that mistakes mined from one epoch's weights can join a later epoch.
        examples = read_examples()
        epoch = batches(varied([e for e in examples if not is_held_out(e)], vector, chance), chance)
        started, losses = time.monotonic(), []
        for step, batch in enumerate(epoch, 1):
            done = (number + (step - 0.5) / len(epoch)) / arguments.epochs
            optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, 1 - done)
            losses.append(learn(network, optimiser, batch))
            if step % 25 == 0:
                loss, seconds = np.mean(losses[-25:]), time.monotonic() - started
                print(f"Epoch {number + 1}, {step}/{len(epoch)}: {loss:.3f}, {seconds:.0f} s")
        np.savez(arguments.output, allow_pickle=False, **network.learned())
        print(report(network, batches(list(filter(is_held_out, examples)), chance)))


def is_held_out(example: Example) -> bool:
    return zlib.crc32(example.memo.encode()) % HELD_OUT == 0


def batches(examples: Sequence[Example], chance: random.Random) -> list[Batch]:
    """Examples of about one length go together, so that little is spent on padding."""
    encoded = [(encode_pair(e.passage, e.memo), EFFECTS.index(e.effect)) for e in examples]
    rows = [(torch.tensor(ids), label) for ids, label in encoded if ids]
    rows.sort(key=lambda row: len(row[0]) + chance.uniform(0, 2))
    groups = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    chance.shuffle(groups)
    return [
        (
            torch.nn.utils.rnn.pad_sequence([ids for ids, _ in group], batch_first=True),
            torch.tensor([label for _, label in group]),
        )
        for group in groups
    ]


def learn(network: Network, optimiser: torch.optim.Optimizer, batch: Batch) -> float:
    ids, labels = batch
    early, logits = network.train()(ids)
    loss = functional.cross_entropy(logits, labels, label_smoothing=SMOOTHING)
    touched = (labels > EFFECTS.index(Effect.SAME)).float()
    early_loss = functional.binary_cross_entropy_with_logits(early, touched)
    optimiser.zero_grad()
    (loss + EARLY_WEIGHT * early_loss).backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    return loss.item()


def report(network: Network, checks: Sequence[Batch]) -> str:
    right, total = Counter[int](), Counter[int]()
    with torch.no_grad():
        for ids, labels in checks:
            guesses = network.eval()(ids)[1].argmax(-1)
            total.update(labels.tolist())
            right.update(labels[guesses == labels].tolist())
    return "Held out: " + ", ".join(f"{EFFECTS[i]} {right[i]}/{total[i]}" for i in sorted(total))


if __name__ == "__main__":
    main()
