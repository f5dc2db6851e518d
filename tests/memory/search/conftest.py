import zlib

import numpy as np
import pytest

from memory.search.jobs import embed_messages
from memory.search.meaning import breaker
from tests.support.upstream import Raw


@pytest.fixture
def find(api):
    """Search as ana, among messages unless `types` says otherwise."""

    def results(query, person="ana", **fields):
        body = {"query": query, "types": ["message"], **fields}
        return api.post("/search/", {**body, "person": person} if person else body)["results"]

    return results


@pytest.fixture
def found(find):
    return lambda *args, **fields: [hit["text"] for hit in find(*args, **fields)]


@pytest.fixture
def store(api):
    """Store messages and embed them, without waiting for capture."""

    def store(*texts, person="ana", session=None, **fields):
        messages = [{"person": person, "text": text, **fields} for text in texts]
        body = {"messages": messages, **({"session": session} if session else {})}
        ids = [message["id"] for message in api.post("/messages/", body)["messages"]]
        embed_messages(list(api.workspace.messages.values_list("pk", flat=True)))
        return ids

    return store


@pytest.fixture
def remote(upstream):
    """An embeddings endpoint that hashes words into `remote.width` numbers."""

    def embed(text):
        vector = np.full(upstream.width, 0.01)
        for word in text.lower().split():
            vector[zlib.crc32(word.strip(".?").encode()) % upstream.width] += 1
        return vector.tolist()

    def answer(request):
        data = [{"index": i, "embedding": embed(text)} for i, text in enumerate(request["input"])]
        return Raw({"object": "list", "model": request["model"], "data": data})

    breaker.cache_clear()
    upstream.width, upstream.default = 64, answer
    return upstream
