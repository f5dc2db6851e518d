from collections.abc import Sequence

import numpy as np
import openai

from core.errors import Unavailable
from core.upstream import describe_failure, openai_client

TEXTS_A_CALL = 128
TIMEOUT_SECONDS = 30


class RemoteEmbedder:
    """Any endpoint that speaks OpenAI's embeddings protocol."""

    def __init__(self, model: str) -> None:
        self.model = model

    def embed(self, texts: Sequence[str], timeout: float | None = None) -> np.ndarray:
        batches = (texts[i : i + TEXTS_A_CALL] for i in range(0, len(texts), TEXTS_A_CALL))
        rows = [row for batch in batches for row in self._call(batch, timeout or TIMEOUT_SECONDS)]
        if len(rows) != len(texts) or len({len(row) for row in rows}) != 1:
            raise Unavailable(f"The embedder {self.model} did not return one vector for each text.")
        return np.array(rows, dtype=np.float32)

    def reads(self, text: str) -> bool:
        return True

    def _call(self, texts: Sequence[str], timeout: float) -> list[list[float]]:
        try:
            response = openai_client().embeddings.create(
                model=self.model,
                input=list(texts),
                encoding_format="float",
                timeout=timeout,
            )
        except openai.OpenAIError as error:
            raise Unavailable(f"The embedder {self.model} {describe_failure(error)}.") from None
        return [item.embedding for item in sorted(response.data, key=lambda item: item.index)]
