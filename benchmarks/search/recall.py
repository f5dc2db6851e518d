"""Evidence recall@10 through the HTTP API: as shipped, cross-validated, and without each signal."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.search import locomo
from benchmarks.search.fitting import fit
from benchmarks.search.locomo import CATEGORIES, Conversation
from benchmarks.search.options import parser
from benchmarks.stack import Stack
from core.policy.search import SearchWeights

SHIPPED = {name: weight for name, weight in SearchWeights() if weight}
SIGNALS = list(SHIPPED)
OVERLAPPING = ("length", "event")  # Both favour a turn that has something to tell.
DEPTH = 100
OFF_TOPIC = (Path(__file__).parent / "off_topic.txt").read_text().splitlines()


def report(label: str, conversations: list[Conversation], recalls: Sequence[float]) -> None:
    categories = np.array([q.category for c in conversations for q in c.questions])
    each = [
        f"{name} {100 * np.mean(np.array(recalls)[categories == number]):.1f}"
        for number, name in CATEGORIES.items()
    ]
    print(f"{label:<22}{100 * np.mean(recalls):5.1f}   {', '.join(each)}", flush=True)


def top_tens(stack: Stack, conversation: Conversation) -> list[list[dict]]:
    with stack.client(conversation.name) as client:
        return [conversation.search(client, question.text) for question in conversation.questions]


def recalls(conversation: Conversation, results: list[list[dict]]) -> list[float]:
    pairs = zip(conversation.questions, results, strict=True)
    return [question.recall(hit["id"] for hit in hits) for question, hits in pairs]


def count_quiet(stack: Stack, conversation: Conversation) -> tuple[int, int]:
    searches = contexts = 0
    with stack.client(conversation.name) as client:
        for text in OFF_TOPIC:
            [best] = conversation.search(client, text, types=["message", "memo"], limit=1)
            searches += best["relevance"] < 0.5
            body = {"person": conversation.speakers[0], "text": text}
            context = client.post("/context/", json=body).raise_for_status().json()
            contexts += not (context["memos"] or context["recalled"])
    return searches, contexts


def shipped(stack: Stack, conversations: list[Conversation]) -> None:
    scores, evidence, quiet = [], [], []
    for conversation in conversations:
        results = top_tens(stack, conversation)
        scores += recalls(conversation, results)
        for question, hits in zip(conversation.questions, results, strict=True):
            evidence += [hit["relevance"] for hit in hits if hit["id"] in question.evidence]
        quiet.append(count_quiet(stack, conversation))
    report("shipped weights", conversations, scores)
    print(f"evidence in the top 10 at relevance 0.5: {mean(r >= 0.5 for r in evidence):.1%}")
    print(f"of {len(OFF_TOPIC)} off-topic queries, (searches with nothing at 0.5, empty contexts):")
    print(*quiet, flush=True)


def candidates(stack: Stack, conversation: Conversation) -> tuple[np.ndarray, np.ndarray]:
    """Each question's best candidates: their signals, and the share of its evidence each is."""
    signals, evidence = [], []
    with stack.client(conversation.name) as client:
        for question in conversation.questions:
            hits = conversation.search(client, question.text, limit=DEPTH)
            parts = [hit["explanation"] for hit in hits]
            signals.append([[p.get(name, 0) / SHIPPED[name] for name in SIGNALS] for p in parts])
            evidence.append([question.recall([hit["id"]]) for hit in hits])
    return np.array(signals), np.array(evidence)


def held_out_weights(pools: list[tuple[np.ndarray, np.ndarray]], used: np.ndarray) -> list:
    """For each conversation, the weights fitted on the others."""
    folds = [[pool for pool in pools if pool is not held_out] for held_out in pools]
    return [
        fit(np.concatenate([s for s, _ in fold]) * used, np.concatenate([e for _, e in fold]))
        for fold in folds
    ]


def cross_validated(stack: Stack, conversations: list[Conversation], pools: list) -> None:
    scores = []
    for conversation, weights in zip(
        conversations, held_out_weights(pools, np.ones(len(SIGNALS))), strict=True
    ):
        chosen = json.dumps(dict(zip(SIGNALS, weights.round(2).tolist(), strict=True)))
        print(f"weights for {conversation.name}: {chosen}")
        stack.manage("policy", conversation.name, f"search.weights={chosen}")
        scores += recalls(conversation, top_tens(stack, conversation))
        stack.manage("policy", conversation.name, "search.weights=")
    report("cross-validated", conversations, scores)


def ablate(conversations: list[Conversation], pools: list) -> None:
    """Fits again without a signal, and reorders the candidates that the API returned."""
    for left_out in [(), *((name,) for name in SIGNALS), OVERLAPPING]:
        used = np.array([name not in left_out for name in SIGNALS])
        scores = []
        for (signals, evidence), weights in zip(pools, held_out_weights(pools, used), strict=True):
            best = np.argsort(-signals @ weights, axis=1)[:, :10]
            scores += np.take_along_axis(evidence, best, axis=1).sum(axis=1).tolist()
        label = f"without {', '.join(left_out)}" if left_out else "all signals"
        report(label, conversations, scores)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--quick", action="store_true", help="only the shipped weights")
    arguments = options.parse_args()
    conversations = locomo.read(arguments.file)
    with Stack(home=arguments.home) as stack:
        for conversation in conversations:
            with stack.client(conversation.name) as client:
                conversation.send(client)
                stack.settle(client)
        shipped(stack, conversations)
        if not arguments.quick:
            pools = [candidates(stack, conversation) for conversation in conversations]
            cross_validated(stack, conversations, pools)
            ablate(conversations, pools)


if __name__ == "__main__":
    main()
