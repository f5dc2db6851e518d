"""How well a topic to avoid is recognised in sentences that do not name it.

scripts/manage shell -c "import benchmarks.avoided_topics as b; b.main()"
"""

import tomllib
from pathlib import Path

import numpy as np

from context.curation.avoidance import Avoidance
from context.curation.topics import gives_away, nearness
from core.embeddings import active_model
from core.policy.context import ContextPolicy

CASES = Path(__file__).with_name("cases")


def caught(texts: list[str], topic: str) -> np.ndarray:
    """For each text: with no second opinion, and in the end."""
    threshold = ContextPolicy().topic_threshold
    near = nearness(active_model().embed(texts), [topic])[:, 0] >= threshold
    words = np.array([gives_away(text, [topic]) for text in texts])
    hidden = np.array([not Avoidance((topic,), threshold).allows(text) for text in texts])
    return np.stack([near | words, hidden], axis=1)


def main() -> None:
    print("| Set | Sentences | Pairs | Near, or has its words | Kept out |")
    print("| --- | --- | --- | --- | --- |")
    for path in sorted(CASES.glob("avoided_topics*.toml"), key=lambda path: path.stem):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        groups = {
            "about the topic": [caught(texts, topic) for topic, texts in data["topics"].items()],
            "everyday": [caught(data["everyday"], topic) for topic in data["topics"]],
        }
        for name, parts in groups.items():
            rows = np.concatenate(parts)
            counts = " | ".join(map(str, rows.sum(axis=0)))
            print(f"| {path.stem} | {name} | {len(rows)} | {counts} |")
