"""The judge's two models, which share one download.

`infer` asks a small entailment model whether one sentence follows from another. `effects` asks
the same model, with the adapters that `training/` made, what a message does to a memo.
"""

import hashlib
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.downloads import hub_files

from .network import Network, build
from .passages import Effect, Passage, spelt_like
from .shape import MAX_TOKENS
from .vocabulary import Vocabulary
from .weights import map_weights

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
WORDS = "deberta.embeddings.word_embeddings.weight"
ADAPTERS = Path(__file__).with_name("adapters.npz")
#: Under this logit from the early layers, a memo is untouched and the rest are not run.
EARLY_EXIT = -4.2
UNTOUCHED = dict.fromkeys(Effect, 0.0) | {Effect.UNTOUCHED: 1.0}

_loading = threading.Lock()


class Inference(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def prepare() -> None:
    _graphs(adapted=False)
    _graphs(adapted=True)


@lru_cache(maxsize=1024)
def infer(premise: str, hypothesis: str) -> Inference:
    with _loading:
        vocabulary, network = _vocabulary(), _network(adapted=False)
    ids = vocabulary.encode(premise, hypothesis)
    if len(ids) > MAX_TOKENS:
        # Cutting the texts short could hide the one word in which they differ.
        return Inference(contradiction=0, entailment=0, neutral=1)
    return Inference(*network.finish(network.begin(ids)))


@lru_cache(maxsize=1024)
def effects(passage: Passage, memo: str, *, thorough: bool = False) -> Mapping[Effect, float]:
    """The probability of each thing that the passage may do to the memo.

    `thorough` runs every layer, even if the early ones find the memo untouched.
    """
    with _loading:
        ids, network = encode_pair(passage, memo), _network(adapted=True)
    if not ids:
        return UNTOUCHED
    hidden = network.begin(ids)
    # The early layers cannot tell what a short reply refers to.
    if not (thorough or passage.is_short_reply) and _early_logit(hidden) < EARLY_EXIT:
        return UNTOUCHED
    return dict(zip(Effect, network.finish(hidden), strict=True))


def encode_pair(passage: Passage, memo: str) -> list[int]:
    """Empty if they are too long to be read together, even without the earlier turns."""
    segments = [*(spelt_like(memo, text) for text in passage.segments()), memo]
    encodings = (_vocabulary().encode(*texts) for texts in (segments, segments[-2:]))
    return next((ids for ids in encodings if len(ids) <= MAX_TOKENS), [])


def base_weights() -> dict[str, np.ndarray]:
    return map_weights(_folder() / WEIGHTS)


def _adapted_weights() -> dict[str, np.ndarray]:
    weights = base_weights()
    with np.load(ADAPTERS) as file:
        learned = {name: file[name].astype(np.float32) for name in file}
    for name in (name.removesuffix(".up") for name in learned if name.endswith(".up")):
        change = learned[f"{name}.up"] @ learned[f"{name}.down"]
        weights[f"{name}.weight"] = weights[f"{name}.weight"] + change
    return weights | learned


def _early_logit(hidden: np.ndarray) -> float:
    weight, bias = _early_head()
    return float(np.concatenate([hidden[0], hidden.mean(0)]) @ weight + bias)


@cache
def _early_head() -> tuple[np.ndarray, float]:
    with np.load(ADAPTERS) as file:
        return file["early.weight"][0].astype(np.float32), float(file["early.bias"][0])


def _graphs(*, adapted: bool) -> list[Path]:
    """They are named after what they are made from, so an upgrade makes new ones."""
    sources = [Path(__file__).with_name(name) for name in ("graph.py", "shape.py")]
    contents = (path.read_bytes() for path in sources + [ADAPTERS] * adapted)
    stem = _folder() / hashlib.sha256(b"".join(contents)).hexdigest()[:16]
    return build(stem, _adapted_weights if adapted else base_weights)


@cache
def _network(*, adapted: bool) -> Network:
    return Network(_graphs(adapted=adapted), base_weights()[WORDS])


@cache
def _vocabulary() -> Vocabulary:
    return Vocabulary(_folder() / TOKENIZER)


def _folder() -> Path:
    return hub_files(REPOSITORY, [WEIGHTS, TOKENIZER])
