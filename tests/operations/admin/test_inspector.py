import pytest
from django.db import connection

from conversations.models import Person, Session
from core.jobs import drain
from core.services import change_policy
from operations.templatetags.links import list_url, page_url
from playbooks.models import Trace
from tests.support.upstream import failure

INSPECTOR = "/admin/playbooks/trace/inspect/"


def outcomes(response):
    result = response.context["result"]
    return [
        {finding.item and finding.item.text: finding.why for finding in result[side]}
        for side in ("kept", "dropped")
    ]


def test_trying_a_turn_gives_the_apis_prompt_and_writes_nothing(api, curator):
    api.remember("ana", "I am allergic to peanuts.")
    api.say("ana", "Good morning!")
    turn = {"text": "Which nuts can I eat?", "mode": "coach"}
    rows = {"person": Person.objects.get().pk, "session": Session.objects.get().pk}

    verbs = set()

    def note_verb(execute, sql, *rest):
        verbs.add(sql.split()[0])
        return execute(sql, *rest)

    # Django's query log lacks the text of a prepared statement.
    with connection.execute_wrapper(note_verb):
        response = curator.client.post(INSPECTOR, turn | rows | {"emotion": "joy", "intensity": 3})

    assert "SELECT" in verbs
    assert verbs.isdisjoint({"INSERT", "UPDATE", "DELETE"})
    emotion = {"primary": "joy", "intensity": 3}
    real = api.post("/context/", turn | {"person": "ana", "session": "s1", "emotion": emotion})
    assert response.context["result"]["messages"] == real["messages"]
    assert response.context["result"]["budget"].used == real["tokens"]


def test_a_trace_opens_with_the_same_reasons_and_outlives_a_deleted_memo(api, curator):
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"]}})
    kept = api.remember("ana", "My brother lives in Oslo.")["memo"]
    api.remember("ana", "My brother fought in the war.")
    api.post("/context/", {"person": "ana", "text": "Tell me about my brother."})
    turn = {"person": Person.objects.get().pk, "text": "Tell me about my brother."}

    tried = outcomes(curator.client.post(INSPECTOR, turn))

    assert list(tried[0]) == ["My brother lives in Oslo."]
    assert "avoid" in tried[1]["My brother fought in the war."]
    assert outcomes(curator.client.get(page_url(Trace.objects.get()))) == tried
    api.delete(f"/memos/{kept['id']}/")
    assert "Oslo" not in curator.read(page_url(Trace.objects.get()))


def test_a_turn_that_cannot_be_built_says_why(api, curator):
    api.say("ana", "Hello")
    api.patch("/people/ben/", {})
    ana, ben = Person.objects.order_by("external_id").values_list("pk", flat=True)

    assert "Choose a person" in curator.submit(INSPECTOR, text="Hi")
    assert "valid choice" in curator.submit(INSPECTOR, person="ana")
    assert "the budget is 1" in curator.submit(INSPECTOR, person=ana, text="Hi", budget=1)
    assert "is not in session" in curator.submit(
        INSPECTOR, person=ben, session=Session.objects.get().pk
    )


def test_people_of_one_name_can_be_told_apart(api, outsider, superuser):
    for client, key in ((api, "ana"), (api, "u7"), (outsider, "ana")):
        client.patch(f"/people/{key}/", {"display_name": "Ana"})
    source = {"app_label": "playbooks", "model_name": "trace", "field_name": "person"}

    offered = superuser.client.get(list_url(Trace, "choices"), source | {"term": "an\0"}).json()

    labels = {row["text"] for row in offered["results"]}
    assert labels == {"Ana · ours", "Ana (u7) · ours", "Ana · theirs"}


@pytest.mark.django_db(transaction=True)
def test_with_the_llm_on_its_picks_failures_and_cost_are_shown(api, curator, request):
    api.remember("ana", "My brother lives in Oslo.")
    api.remember("ana", "My brother plays the tuba.")
    change_policy(workspace=api.workspace, changes={"context.deadline_seconds": 60})
    llm = request.getfixturevalue("llm")
    turn = {"person": Person.objects.get().pk, "text": "Tell me about my brother."}
    llm.default = lambda sent: {"ids": [1]} if "tuba" in str(sent) else "No idea."

    response = curator.client.post(INSPECTOR, turn)
    dashboard = curator.read("/admin/")

    kept, dropped = outcomes(response)
    assert (len(kept), list(dropped.values())) == (1, ["Was not picked by the LLM"])
    assert response.context["result"]["occasion"].degraded
    for shown in ("scripted", "of 10,000 calls", "fell back"):
        assert shown in dashboard


def test_with_the_embedder_down_words_still_match_and_the_pages_say_so(
    api, curator, remote, settings
):
    settings.MEMOTIDE_EMBEDDER = "openai:hashing"
    api.remember("ana", "My brother lives in Oslo.")
    api.remember("ana", "I keep bees.")
    remote.default = failure(500)
    api.store("ana", "I play the tuba.")
    drain()
    turn = {"person": Person.objects.get().pk, "text": "Where does my brother live?"}

    response = curator.client.post(INSPECTOR, turn | {"about": "bees"})
    dashboard = curator.client.get("/admin/")

    assert "My brother lives in Oslo." in outcomes(response)[0]
    assert response.context["result"]["occasion"].degraded == ["embedder"]
    assert "The embedder was down" in response.context["result"]["answers"][0].reasons[0]
    assert "No memo of this" in curator.submit(INSPECTOR, **turn, about="beekeeping")
    assert dashboard.context["pending"]
    assert "waiting" in dashboard.text
