from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from core.embeddings import active_model
from core.embeddings.calibration import Calibration
from core.errors import Unavailable
from core.jobs import drain
from core.models import EmbeddingModel, Job
from memory.models import AnchorVector, MemoVector, MessageVector, VectorIndex
from memory.search.indexing.backfill import prepare_model, switch_model
from memory.search.jobs import tidy_vectors
from tests.support.upstream import failure

SISTER = "My sister Olya lives in Lviv."


def test_calibration_puts_embedders_on_one_scale():
    narrow, wide = Calibration(0.75, 0.85), Calibration(0.1, 0.5)
    assert np.allclose(narrow.scale(np.array([0.75, 0.8])), wide.scale(np.array([0.1, 0.3])))


def test_words_are_still_matched_while_the_embedder_is_down(api, remote, settings):
    settings.MEMOTIDE_EMBEDDER = "openai:hashing"
    api.say("ana", SISTER)
    remote.default, remote.requests = failure(500), []
    for n in range(6):
        answer = api.post("/search/", {"person": "ana", "query": f"sister {n}"})
        assert (answer["results"][0]["text"], answer["degraded"]) == (SISTER, ["embedder"])
    assert len(remote.requests) == 3
    assert api.get("/status/")["fallbacks"][0]["count"] == 6


def test_words_are_matched_if_the_embedder_has_never_answered(api, upstream, settings, found):
    settings.MEMOTIDE_EMBEDDER = "openai:absent"
    api.store("ana", SISTER)
    assert found("sister") == [SISTER]


def test_vectors_of_another_width_are_refused_and_nothing_is_lost(api, remote, settings):
    settings.MEMOTIDE_EMBEDDER, remote.width = "openai:hashing", 1536
    active_model()
    remote.width = 768
    api.store("ana", SISTER)
    drain()
    assert "returned 768 numbers" in Job.objects.get(kind="memory.embed_messages").error
    status = api.get("/status/")
    assert status["pending"] > 0 == status["failed"]
    assert "returned 768 numbers" in status["errors"][0]
    remote.width = 1536
    Job.objects.update(run_after=timezone.now())
    drain()
    assert (api.get("/status/"), api.texts("ana")) == ({"pending": 0, "failed": 0}, [SISTER])
    assert MessageVector.objects.count() == 1


def test_a_backfill_moves_every_vector_to_the_new_model(api, remote, settings, find):
    api.say("ana", SISTER)
    settings.MEMOTIDE_EMBEDDER = "openai:hashing"
    assert active_model().dimensions == 384
    call_command("backfill_embeddings", verbosity=0)
    assert find("my sister")[0]["explanation"]["meaning"] > 0
    EmbeddingModel.objects.filter(active=False).update(retired_at=timezone.now() - timedelta(1))
    tidy_vectors([0])
    for table in (MessageVector, MemoVector, AnchorVector):
        assert list(table.objects.values_list("model__name", flat=True)) == ["openai:hashing"]


def test_a_backfill_that_stops_changes_nothing_and_resumes(api, remote, find):
    api.say("ana", SISTER)
    before, model, answer = find("sister"), prepare_model(name="openai:hashing"), remote.default
    remote.script(answer, failure(500))
    with pytest.raises(Unavailable):
        switch_model(model=model, progress=int)
    assert find("sister") == before
    done = []
    switch_model(model=model, progress=done.append)
    assert (sum(done), active_model()) == (2, model)


def test_a_message_stored_during_a_backfill_gets_the_new_vector(api, remote, store):
    api.say("ana", SISTER)
    model, late = prepare_model(name="openai:hashing"), [None, "Late news.", None]
    switch_model(model=model, progress=lambda _: late and (text := late.pop()) and store(text))
    assert MessageVector.objects.filter(model=model).count() == 2


def test_a_folder_without_a_model_is_named(db, settings, tmp_path):
    active_model()
    settings.MEMOTIDE_EMBEDDER = f"local:{tmp_path}"
    with pytest.raises(CommandError, match=r"has no onnx/model\.onnx"):
        call_command("backfill_embeddings")


def hnsw_indexes():
    with connection.cursor() as cursor:
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexname LIKE 'hnsw%'")
        return [name for (name,) in cursor.fetchall()]


def test_a_large_audience_gets_an_index_and_the_same_results(api, store, find):
    api.workspace.policy_overrides = {"search": {"exact_search_limit": 5}}
    api.workspace.save()
    store("Hello there.", person="ben")
    store("A greyhound.", *(f"Parcel {n} came." for n in range(8)), session="s1")
    exact = find("dog"), find("dog", in_sessions=["s1"])
    connection.check_constraints()  # No index is built while checks are deferred.
    Job.objects.exclude(kind="memory.index_audiences").delete()
    api.settle()
    index = VectorIndex.objects.get()
    assert (hnsw_indexes(), index.size) == ([index.name], 9)
    assert (find("dog"), find("dog", in_sessions=["s1"])) == exact


def test_an_indexed_audience_that_was_counted_while_empty_is_still_searched(api, store, found):
    store("Parcel one came.", session="s1")
    audience = api.workspace.messages.get().audience
    VectorIndex.objects.create(audience=audience, model=active_model(), corpus="message", size=0)
    assert found("parcel") == ["Parcel one came."]
