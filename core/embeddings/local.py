import json
import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from core.downloads import DownloadFailed, hub_files
from core.embeddings.scripts import is_mostly_in, learnt_scripts
from core.errors import Unavailable

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

FULL, QUANTISED = "onnx/model.onnx", "onnx/model_quantized.onnx"
PUBLISH_QUANTISED = ("Xenova/", "onnx-community/")
SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json"]
SHORT = 1000


class LocalEmbedder:
    """A mean-pooled ONNX model from the Hugging Face hub or a folder, run on one thread."""

    def __init__(self, source: str) -> None:
        folder, weights = _in_folder(Path(source)) if source.startswith("/") else _from_hub(source)
        name = f"memotide/{source}"
        TextEmbedding.add_custom_model(
            model=name,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=source),
            dim=json.loads((folder / "config.json").read_text())["hidden_size"],
            model_file=weights,
        )
        self.model = TextEmbedding(
            name, cache_dir=str(folder), specific_model_path=str(folder), threads=1
        )
        # Indexing, capture and evolution each ask for the vector of the same short text.
        self._recent = lru_cache(maxsize=1024)(self._vector)

    def embed(self, texts: Sequence[str], timeout: float | None = None) -> np.ndarray:
        vectors = [(self._recent if len(t) <= SHORT else self._vector)(t) for t in texts]
        return np.array(vectors, dtype=np.float32)

    def _vector(self, text: str) -> np.ndarray:
        # On a CPU, padding a batch costs more than batching saves. It would also make a quantised
        # model's vector for one text depend on the others.
        [vector] = self.model.embed([text])
        return vector

    def reads(self, text: str) -> bool:
        return text.isascii() or self._scripts is None or is_mostly_in(self._scripts, text)

    @cached_property
    def _scripts(self) -> frozenset[str] | None:
        """None if the vocabulary does not tell: other tokenizers may build a script from bytes."""
        tokenizer = self.model.model.tokenizer  # type: ignore[attr-defined]
        is_word_piece = type(tokenizer.model).__name__ == "WordPiece"
        return learnt_scripts(tokenizer.get_vocab()) if is_word_piece else None


def _from_hub(repository: str) -> tuple[Path, str]:
    weights = QUANTISED if repository.startswith(PUBLISH_QUANTISED) else FULL
    try:
        return hub_files(repository, [weights, *SETTINGS]), weights
    except DownloadFailed as error:
        raise Unavailable(str(error)) from error


def _in_folder(folder: Path) -> tuple[Path, str]:
    weights = QUANTISED if (folder / QUANTISED).is_file() else FULL
    if missing := [name for name in (weights, *SETTINGS) if not (folder / name).is_file()]:
        raise Unavailable(f"The embedder's folder {folder} has no {', '.join(missing)}.")
    return folder, weights
