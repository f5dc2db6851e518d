"""Vectors for queries and for stored texts, always of one model."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pybreaker
from django.db.models import BinaryField, Func, QuerySet

from conversations.models import Message
from core.embeddings import active_model
from core.errors import Unavailable
from core.models import EmbeddingModel
from memory.models import Memo, MemoVector, MessageVector
from memory.search.chunks import chunks
from memory.search.indexing.words import memo_text

# Someone is waiting, and words alone give a fair answer.
TIMEOUT_SECONDS = 4


def embed_query(text: str, model: EmbeddingModel | None = None) -> np.ndarray:
    """A unit vector. Raises Unavailable when the embedder is down."""
    model = model or active_model()
    return _cached(model, model.name, _head_and_tail(text))


def stored_vectors(
    items: Sequence[Message | Memo], model: EmbeddingModel | None = None
) -> np.ndarray:
    """A unit row for each item. One that still waits for its job is embedded here."""
    model = model or active_model()
    memos = MemoVector.objects.filter(memo__in=[i.pk for i in items if isinstance(i, Memo)])
    messages = MessageVector.objects.filter(
        message__in=[item.pk for item in items if isinstance(item, Message)], chunk=0
    )
    stored = {
        Memo: _read(memos.filter(model=model), "memo"),
        Message: _read(messages.filter(model=model), "message"),
    }
    rows = [stored[type(item)].get(item.pk) for item in items]
    waiting = [_text(item) for item, row in zip(items, rows, strict=True) if row is None]
    fresh = iter(_embed(model, waiting) if waiting else ())
    vectors = [next(fresh) if row is None else row for row in rows]
    return np.array(vectors, dtype=np.float32).reshape(len(items), model.dimensions)


def as_literal(vector: np.ndarray) -> str:
    """Four decimals are all that a halfvec keeps."""
    return "[" + ("%.4f," * len(vector) % tuple(vector.tolist()))[:-1] + "]"


@cache
def breaker(model_name: str) -> pybreaker.CircuitBreaker:
    return pybreaker.CircuitBreaker(fail_max=3, reset_timeout=10)


@lru_cache(maxsize=1024)
def _cached(model: EmbeddingModel, name: str, text: str) -> np.ndarray:
    vector = _embed(model, [text], are_queries=True)[0]
    vector.flags.writeable = False
    return vector


def _embed(model: EmbeddingModel, texts: list[str], are_queries: bool = False) -> np.ndarray:
    try:
        # `call` would hold the breaker's lock, and so let only one request embed at a time.
        with breaker(model.name).calling():
            return model.embed(texts, TIMEOUT_SECONDS, are_queries=are_queries)
    except pybreaker.CircuitBreakerError:
        raise Unavailable(f"The embedder {model.name} keeps failing.") from None


def _read(vectors: QuerySet, owner: str) -> dict[int, np.ndarray]:
    # Parsing the text form of a vector takes longer than the query does.
    packed = Func("embedding", function="halfvec_send", output_field=BinaryField())
    rows = vectors.values_list(owner, packed)
    return {pk: np.frombuffer(data, dtype=">f2", offset=4) for pk, data in rows}


def _text(item: Message | Memo) -> str:
    return memo_text(item) if isinstance(item, Memo) else chunks(item.text)[0]


def _head_and_tail(text: str) -> str:
    parts = chunks(text)
    return text if len(parts) == 1 else f"{parts[0][:400]} {parts[-1][-400:]}"
