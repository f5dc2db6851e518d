import pytest

from conversations.models import Message
from conversations.services.change_messages import withhold_messages
from core.embeddings import active_model
from core.models import EmbeddingModel
from memory.models import MessageEntry, MessagePosting, MessageVector
from memory.search.indexing.vectors import store_message_vectors

SECRET = "I am thinking of leaving my job."


def index_rows():
    return [table.objects.count() for table in (MessageEntry, MessagePosting, MessageVector)]


def test_only_what_every_reader_may_see_is_found(api, outsider, store, found):
    api.session("pair", "ana", "ben")
    api.session("all", kind="channel")
    store("Private tea.")
    store("Shared tea.", session="pair")
    store("Public tea.", session="all")
    assert len(found("tea")) == 3
    assert sorted(found("tea", session="pair")) == ["Public tea.", "Shared tea."]
    assert sorted(found("tea", "ben")) == ["Public tea.", "Shared tea."]
    assert found("tea", session="all") == found("tea", None) == ["Public tea."]
    assert found("tea", audience=["ana", "stranger"]) == ["Public tea."]
    assert outsider.post("/search/", {"query": "tea", "person": "ana"})["results"] == []


def test_the_audience_is_echoed(api):
    assert api.post("/search/", {"query": "x", "person": "ana"})["audience"] == ["ana"]
    assert api.post("/search/", {"query": "x"})["audience"] == "workspace"


def test_scores_do_not_move_with_what_the_readers_may_not_see(api, store, find):
    api.session("us", "ana", "ben", kind="partner")
    for minute, text in [(0, "Is Ben happy in his job?"), (2, "I think so."), (4, "Maybe not.")]:
        store(text, session="us", at=f"2024-05-01T10:0{minute}:00Z")
    before = find("Is Ben leaving his job?")
    for minute in (1, 1, 1, 3):
        store(SECRET, session="us", person="ben", at=f"2024-05-01T10:0{minute}:00Z")
    assert find("Is Ben leaving his job?") == before


def test_an_edit_replaces_the_words_and_drops_the_vector_at_once(api, store, find):
    [id] = store(SECRET, session="s1")
    api.patch(f"/sessions/s1/messages/{id}/", {"text": "Lunch."})
    assert list(MessagePosting.objects.values_list("term", flat=True)) == ["lunch"]
    assert not MessageVector.objects.exists()
    assert find("leaving my job") == []


def test_an_unshared_message_leaves_the_partners_search_at_once(api, store, found):
    api.session("us", "ana", "ben", kind="partner")
    [id] = store(SECRET, session="us", shared=True)
    assert found("job", "ben") == [SECRET]
    api.patch(f"/sessions/us/messages/{id}/", {"shared": False})
    assert (found("job", "ben"), found("job")) == ([], [SECRET])


@pytest.mark.parametrize("path", ["/sessions/s1/messages/m1/", "/sessions/s1/", "/people/ana/"])
def test_deleting_leaves_nothing_in_the_index(api, store, path):
    store(SECRET, session="s1", id="m1")
    api.delete(path)
    assert index_rows() == [0, 0, 0]


def test_a_withheld_message_is_neither_found_nor_embedded_again(api, store, found):
    store(SECRET, session="s1")
    withhold_messages(workspace=api.workspace, ids=[Message.objects.get().pk])
    store("Lunch.", session="s1")
    assert found("job") == ["Lunch."]
    assert index_rows() == [1, 1, 1]


def test_a_vector_of_text_that_was_edited_meanwhile_is_not_stored(api, monkeypatch):
    id = api.store("ana", SECRET)
    model, embed = active_model(), EmbeddingModel.embed

    def embed_during_an_edit(self, texts):
        api.patch(f"/sessions/s1/messages/{id}/", {"text": "Lunch."})
        return embed(self, texts)

    monkeypatch.setattr(EmbeddingModel, "embed", embed_during_an_edit)
    store_message_vectors(model=model, ids=[Message.objects.get().pk])
    assert not MessageVector.objects.exists()
