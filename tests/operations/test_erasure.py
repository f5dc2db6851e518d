import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from conversations.services import erase_person, update_message
from conversations.signals import messages_withdrawn
from core.jobs import drain
from core.models import Job
from core.services import set_policy
from tests.operations.exporting.test_coverage import OUR_APPS
from tests.operations.world import ANAS_WORDS, populate

ANA = "ana-kowalczyk"
# The word index keeps stems.
STEMS = {word.lower()[:6] for word in [*ANAS_WORDS.split(), "kowalczyk"]}
HOLD_NO_WORDS = {"Fallback", "LlmUsage", "Schedule", "VectorIndex"}


def words_left():
    """Reads every table there is, so that a new one cannot be overlooked."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT lower(t::text) FROM "{table}" t')
            text = " ".join(row for (row,) in cursor.fetchall())
            found |= {(table, stem) for stem in STEMS if stem in text}
    return found


def empty_models():
    models = (model for model in apps.get_models() if model._meta.app_label in OUR_APPS)
    return {model.__name__ for model in models if not model._default_manager.exists()}


def work_in_the_admin(client, workspace):
    memo = workspace.memos.get(external_id="tree")
    client.post(reverse("admin:memory_memo_act", args=[memo.pk]), {"step": "pin"})
    remember = reverse("admin:conversations_person_remember", args=[memo.person_id])
    client.post(remember, {"text": "I collect obsidian."})
    assert LogEntry.objects.count() == 2


def test_no_table_holds_an_erased_persons_words(api, admin_client):
    populate(api, ANA)
    work_in_the_admin(admin_client, api.workspace)
    api.store(ANA, "My narwhal is called Juniper.")
    withheld = api.workspace.messages.filter(person__external_id=ANA, role="user", withheld=True)
    update_message(message=withheld.earliest("pk"), text="I love the narwhal.")
    assert empty_models() <= HOLD_NO_WORDS
    assert {stem for _, stem in words_left()} == STEMS - {"zeppel"}

    api.delete(f"/people/{ANA}/")
    assert words_left() == set()
    api.settle()
    assert words_left() == set()

    assert "We decided to release on Tuesdays." in api.texts()
    api.say("ben", "I still bake on Sundays.", "couple", shared=True)
    turn = {"person": "ben", "session": "couple", "text": "What about Sundays?"}
    assert "Sundays suit me." in str(api.post("/context/", turn)["messages"])
    assert api.get("/memos/shared/", person="eva")["audience"] == ["eva"]


@pytest.mark.django_db(transaction=True)
def test_a_job_in_flight_does_not_bring_them_back(api, monkeypatch):
    """Erases the person just before the jobs' first transaction, then their second, and so on."""
    few = {"first_at": 3, "kept_verbatim": 1}
    set_policy(workspace=api.workspace, overrides={"summaries": few})
    enter, countdown = transaction.Atomic.__enter__, [0]

    def erase_then_enter(atomic):
        if threading.current_thread() is threading.main_thread() and not connection.in_atomic_block:
            countdown[0] -= 1
            if countdown[0] == 0:
                erase_person(person=api.workspace.people.get(external_id=ANA))
        enter(atomic)

    monkeypatch.setattr(transaction.Atomic, "__enter__", erase_then_enter)
    for moment in itertools.count(1):
        api.session(session := f"s{moment}", ANA, "ben")
        api.store(ANA, "I live in Zanzibar.", session)
        api.store(ANA, "I live in Quedlinburg now.", session)
        api.store("ben", "Oh?", session)
        countdown[0] = moment
        drain()
        if countdown[0] > 0:
            break
        assert words_left() == set(), moment
        assert not list(Job.objects.exclude(error="").values_list("kind", "error")), moment
    assert moment > 10
    assert {"memory_memo", "conversations_summary"} <= {table for table, _ in words_left()}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("conversations.services.change_messages.DELETE_BATCH", 1)
    monkeypatch.setattr("memory.withdrawal.BATCH", 1)


@pytest.mark.django_db(transaction=True)
def test_others_post_during_an_erasure_and_a_job_finishes_one_that_was_cut_short(
    api, small_batches, time_machine
):
    api.session("general", kind="channel")
    for text in ("I live in Zanzibar.", "My narwhal is called Juniper."):
        api.say(ANA, text, "general")
    batches = itertools.count()

    def post():
        with closing(connection), connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = '5s'")
            api.store("ben", "Morning, all.", "general")
            cursor.execute("RESET lock_timeout")

    def post_then_die(**_):
        if next(batches):
            raise KeyboardInterrupt
        transaction.on_commit(lambda: other.submit(post).result())

    messages_withdrawn.connect(post_then_die)
    try:
        with ThreadPoolExecutor() as other, pytest.raises(KeyboardInterrupt):
            erase_person(person=api.workspace.people.get(external_id=ANA))
    finally:
        messages_withdrawn.disconnect(post_then_die)
    assert {stem for _, stem in words_left()} >= {"narwha"}
    assert {stem for _, stem in words_left()}.isdisjoint({"zanzib"})

    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    api.settle()

    assert words_left() == set()
    assert len(api.get("/sessions/general/messages/")["results"]) == 1


@pytest.mark.parametrize("deletion", ["/people/ana/", "/sessions/general/"])
def test_an_echo_is_found_though_its_word_is_in_several_batches(api, small_batches, deletion):
    api.session("general", kind="channel")
    api.say("ana", "I was diagnosed with lupus.", "general")
    api.store("ben", "Which beach should the team go to?")
    api.store("ben", echo := "A shady one, given Ana's lupus.", role="assistant")
    api.store("ana", "lupus, huh", "general")

    api.delete(deletion)

    assert api.workspace.messages.get(text=echo).withheld


def test_an_echo_of_what_a_client_wrote_about_them_is_withheld(api):
    api.remember("ana", "I was diagnosed with lupus.", audience=["ana", "eva"])
    api.store("eva", echo := "Ana was diagnosed with lupus.", role="assistant")

    api.delete("/people/ana/")

    assert api.workspace.messages.get(text=echo).withheld


def test_what_a_chain_of_their_memos_had_replaced_holds_again(api):
    api.session("general", kind="channel")
    for person, day in (("ben", "Mondays"), ("ana", "Tuesdays"), ("ana", "Fridays")):
        api.say(person, f"We decided to deploy on {day}.", "general")
    assert api.texts() == ["We decided to deploy on Fridays."]

    api.delete("/people/ana/")

    assert api.texts(status="all") == api.texts() == ["We decided to deploy on Mondays."]
