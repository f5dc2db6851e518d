import pytest

from memory.search.jobs import embed_messages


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
