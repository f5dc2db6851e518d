import json
import os
from collections.abc import Sequence

import numpy as np

from core.downloads import DownloadFailed, hub_files
from core.errors import Unavailable

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

FILES = [
    "onnx/model.onnx",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
]


class LocalEmbedder:
    """A mean-pooled ONNX model from the Hugging Face hub, run on one thread."""

    def __init__(self, repository: str) -> None:
        try:
            folder = hub_files(repository, FILES)
        except DownloadFailed as error:
            raise Unavailable(str(error)) from error
        name = f"memotide/{repository}"
        TextEmbedding.add_custom_model(
            model=name,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=repository),
            dim=json.loads((folder / "config.json").read_text())["hidden_size"],
        )
        self.model = TextEmbedding(
            name, cache_dir=str(folder), specific_model_path=str(folder), threads=1
        )

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        # A batch is padded to its longest text, which on a CPU costs more than batching saves.
        return np.array(list(self.model.embed(texts, batch_size=1)), dtype=np.float32)
