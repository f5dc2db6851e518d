"""Asks a small natural language inference model whether one sentence follows from another."""

import threading
from functools import cache, lru_cache
from typing import NamedTuple

from core.downloads import hub_files

from .deberta import MAX_TOKENS, Deberta
from .vocabulary import Vocabulary
from .weights import map_weights

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"

_loading = threading.Lock()


class Inference(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def prepare() -> None:
    hub_files(REPOSITORY, [WEIGHTS, TOKENIZER])


@lru_cache(maxsize=1024)
def infer(premise: str, hypothesis: str) -> Inference:
    with _loading:
        vocabulary, model = _load()
    ids = vocabulary.encode(premise, hypothesis)
    if len(ids) > MAX_TOKENS:
        # Cutting the texts short could hide the one word in which they differ.
        return Inference(contradiction=0, entailment=0, neutral=1)
    return Inference(*model.classify(ids).tolist())


@cache
def _load() -> tuple[Vocabulary, Deberta]:
    folder = hub_files(REPOSITORY, [WEIGHTS, TOKENIZER])
    return Vocabulary(folder / TOKENIZER), Deberta(map_weights(folder / WEIGHTS))
