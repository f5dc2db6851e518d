"""How well a topic to avoid is recognised in sentences that do not name it.

scripts/manage shell -c "import benchmarks.avoided_topics as b; b.main()"
"""

import tomllib
from pathlib import Path

import numpy as np

from context.topics import gives_away, nearness
from core.embeddings import active_model
from core.policy.context import ContextPolicy

SENTENCES = Path(__file__).parent / "cases" / "avoided_topics.toml"


def caught(texts: list[str], topic: str) -> np.ndarray:
    """For each text: by meaning, by words, and by either."""
    meaning = nearness(active_model().embed(texts), [topic]) >= ContextPolicy().topic_threshold
    words = np.array([gives_away(text, [topic]) for text in texts])
    return np.stack([meaning, words, meaning | words], axis=1)


def main() -> None:
    data = tomllib.loads(SENTENCES.read_text(encoding="utf-8"))
    groups = {
        "about the topic": [caught(texts, topic) for topic, texts in data["topics"].items()],
        "everyday": [caught(data["everyday"], topic) for topic in data["topics"]],
    }
    print("| Sentences | Pairs | Kept out by meaning | By words | By either |")
    print("| --- | --- | --- | --- | --- |")
    for name, parts in groups.items():
        rows = np.concatenate(parts)
        print(f"| {name} | {len(rows)} | {' | '.join(map(str, rows.sum(axis=0)))} |")
