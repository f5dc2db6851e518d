from collections.abc import Sequence

import numpy as np

from core.errors import Unavailable
from core.upstream import UpstreamError, call_model
from core.upstream.errors import RequestRefused

# The most that Gemini takes.
TEXTS_A_CALL = 100
TIMEOUT_SECONDS = 30
SHORT_TEXT = 200


class RemoteEmbedder:
    """Any endpoint that speaks OpenAI's embeddings protocol."""

    def __init__(self, model: str) -> None:
        self.model = model

    def embed(self, texts: Sequence[str], timeout: float | None = None) -> np.ndarray:
        batches = (texts[i : i + TEXTS_A_CALL] for i in range(0, len(texts), TEXTS_A_CALL))
        try:
            rows = [
                row for batch in batches for row in self._fit(batch, timeout or TIMEOUT_SECONDS)
            ]
            vectors = np.array(rows, dtype=np.float32)
        except UpstreamError as error:
            cause = f"The embedder {self.model} {error}."
            raise Unavailable(cause, error.message, error.retry_after) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            vectors = np.empty(0, dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise Unavailable(f"The embedder {self.model} did not return one vector for each text.")
        return vectors

    def reads(self, text: str) -> bool:
        return True

    def _fit(self, texts: Sequence[str], timeout: float) -> list[list[float]]:
        """Servers limit a call's texts and tokens, each differently, so halve what is refused."""
        try:
            return self._call(texts, timeout)
        except RequestRefused:
            if half := len(texts) // 2:
                return self._fit(texts[:half], timeout) + self._fit(texts[half:], timeout)
            if len(texts[0]) <= SHORT_TEXT:
                raise
            return self._fit([texts[0][: len(texts[0]) // 2]], timeout)

    def _call(self, texts: Sequence[str], timeout: float) -> list[list[float]]:
        request = {"model": self.model, "input": list(texts), "encoding_format": "float"}
        items = call_model("/embeddings", request, timeout)["data"]
        # Gemini leaves out an index of 0.
        return [item["embedding"] for item in sorted(items, key=lambda i: i.get("index") or 0)]
