"""Tells whether a text is about a topic, by its words or by its meaning."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from context.turn.subjects import names_topic
from core.embeddings import active_model
from core.embeddings.calibration import LEAST_SPREAD
from core.language import is_english
from core.language.folding import fold
from core.language.phrases import Phrases
from core.language.wordlists import read_table
from core.models import EmbeddingModel
from memory.evolution.judge import infer

_SUBJECTS = read_table("context", "data/subjects.toml").values()
_EVERYDAY = read_table("context", "data/everyday_topics.toml")
_NAMED_SUBJECTS = [
    (Phrases(row["names"], loose=True), Phrases(row["words"], loose=True)) for row in _SUBJECTS
]
TRADE, BORROWED = (Phrases(_EVERYDAY[name]) for name in ("trade", "borrowed"))

# The cosine with a topic's own direction that counts as one deviation, if cosines spread over 1.
OWN_DEVIATION = 0.21
RIDGE = 0.33
LONGEST_READ = 160
LEAST_ENTAILMENT = 0.02
LEAST_CONTRADICTION = 0.1


def gives_away(text: str, topics: Sequence[str]) -> bool:
    """Whether the text names a topic, or has a word that is listed for it."""
    return names_topic(text, topics) or any(words.within(text) for words in _listed(tuple(topics)))


def without_lookalikes(text: str, topics: Sequence[str]) -> str:
    """An embedder reads words in pieces, and so finds "war" in "warfarin", and in "deploy"."""
    starts = tuple(word for topic in topics if (word := fold(topic).strip()).isalpha())
    is_shop_talk = TRADE.within(text)

    def misleads(word: str) -> bool:
        return fold(word).startswith(starts) or (is_shop_talk and BORROWED.within(word))

    return re.sub(r"\w+", lambda word: "" if misleads(word[0]) else word[0], text)


def nearness(vectors: np.ndarray, topics: Sequence[str]) -> np.ndarray:
    """How far each topic stands out from everyday ones for each text, in standard deviations.

    Unlike a cosine this has one scale for every embedder, and for short and long texts.
    """
    model = active_model()
    everyday = vectors @ _topic_vectors(model, tuple(_EVERYDAY["topics"])).T
    lead = vectors @ _topic_vectors(model, tuple(topics)).T - everyday.mean(axis=1, keepdims=True)
    return lead / everyday.std(axis=1, keepdims=True).clip(min=1e-6)


def plainness(vectors: np.ndarray, topics: Sequence[str]) -> np.ndarray:
    """How much each text has of what no everyday topic explains, on the scale of `nearness`.

    A text that is near no topic stands out by chance, and "my wife" is near "divorce" only by way
    of "marriage". Both score low here.
    """
    model = active_model()
    spread = max(model.related_cosine - model.unrelated_cosine, LEAST_SPREAD)
    return vectors @ _own_directions(model, tuple(topics)).T / (OWN_DEVIATION * np.sqrt(spread))


def may_be_about(text: str, topic: str) -> bool:
    """A second opinion, from the judge's entailment model, which reads only short English."""
    if len(text) > LONGEST_READ or not (is_english(text) and is_english(topic)):
        return True
    opinion = infer(text, _EVERYDAY["hypothesis"].format(topic))
    # Having no view is not enough to clear a text.
    return opinion.entailment >= LEAST_ENTAILMENT or opinion.contradiction < LEAST_CONTRADICTION


@lru_cache(maxsize=1024)
def _listed(topics: tuple[str, ...]) -> list[Phrases]:
    return [words for names, words in _NAMED_SUBJECTS if any(map(names.within, topics))]


@lru_cache(maxsize=256)
def _topic_vectors(model: EmbeddingModel, topics: tuple[str, ...]) -> np.ndarray:
    wordings = _EVERYDAY["wordings"]
    vectors = model.embed([wording.format(topic) for topic in topics for wording in wordings])
    sums = vectors.reshape(len(topics), len(wordings), -1).sum(axis=1)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


@lru_cache(maxsize=256)
def _own_directions(model: EmbeddingModel, topics: tuple[str, ...]) -> np.ndarray:
    """What is left of each topic after a ridge regression on the everyday ones."""
    everyday = _topic_vectors(model, tuple(_EVERYDAY["topics"]))
    avoided = _topic_vectors(model, topics)
    # Where all cosines are high, little of a vector varies, and the penalty must shrink with it.
    penalty = RIDGE * max(1 - model.unrelated_cosine, LEAST_SPREAD) * np.eye(len(everyday))
    shares = np.linalg.solve(everyday @ everyday.T + penalty, everyday @ avoided.T)
    left = avoided - shares.T @ everyday
    return left / np.linalg.norm(left, axis=1, keepdims=True)
