"""mem0 as a peer. It runs in an environment of its own and answers one JSON line with another.

Each call is timed in here, so mem0 pays for no HTTP and no pipe.
"""

import json
import os
import socket
import sys
import tempfile
import time
from functools import partial
from typing import Any


def start(folder: str, port: int, model_folder: str, weights: str) -> Any:
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, ORT_DISABLE_TELEMETRY="1")
    from fastembed import SparseTextEmbedding, TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from mem0 import Memory
    from mem0.embeddings import fastembed as embedding

    source = ModelSource(hf="unused")
    TextEmbedding.add_custom_model("same", PoolingType.MEAN, True, source, 384, model_file=weights)
    # mem0 has no options for a model's folder or its threads.
    embedding.TextEmbedding = partial(TextEmbedding, specific_model_path=model_folder, threads=1)
    llm = {"api_key": "unused", "openai_base_url": f"http://127.0.0.1:{port}/v1"}
    store = {"path": f"{folder}/qdrant", "embedding_model_dims": 384}
    memory = Memory.from_config(
        {
            "llm": {"provider": "openai", "config": llm},
            "embedder": {"provider": "fastembed", "config": {"model": "same"}},
            "vector_store": {"provider": "qdrant", "config": store},
        }
    )
    # Its BM25 has no weights, so there is nothing to download.
    bm25 = SparseTextEmbedding("Qdrant/bm25", specific_model_path=folder)
    memory.vector_store._bm25_encoder = bm25
    return memory


def answer(memory: Any, user: str, text: str, id: str | None = None) -> list[str]:
    if id:
        memory.add(text, user_id=user, metadata={"turn": id}, infer=False)
        return []
    found = memory.search(text, filters={"user_id": user}, top_k=10)["results"]
    return [result["metadata"]["turn"] for result in found]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, socket.socket() as closed:
        # With infer=False no LLM is called, but one must be set. This port of ours refuses all.
        closed.bind(("127.0.0.1", 0))
        memory = start(folder, closed.getsockname()[1], *sys.argv[1:])
        for line in sys.stdin:
            started = time.perf_counter()
            ids = answer(memory, **json.loads(line))
            print(json.dumps([time.perf_counter() - started, ids]), flush=True)


if __name__ == "__main__":
    main()
