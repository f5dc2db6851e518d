import pytest

from conversations.models import Person
from operations.templatetags.links import list_url, page_url
from playbooks.models import StoredPlaybook
from playbooks.topics import spellings


@pytest.mark.parametrize(
    ("written", "stored"),
    [("peanuts", "peanut"), ("peanut", "peanuts"), ("allergies", "allergy"), ("boxes", "box")],
)
def test_a_topic_matches_in_either_number(written, stored):
    assert stored in spellings([written])
    assert spellings(["news", "wares"]).isdisjoint(["new", "war"])


def test_a_bullet_about_peanuts_acts_on_the_topic_peanut_and_says_how_many_it_matches(api, curator):
    api.remember("ana", "I love roasted peanuts.", topics=["peanut"])
    turn, add = (
        {"person": "ana", "text": "Do I love peanuts?"},
        page_url(Person.objects.get(), "bullet"),
    )
    assert "roasted" in api.post("/context/", turn)["block"]

    assert "matches 1 memo" in curator.submit(add, action="exclude", topics="peanuts")
    assert "matches no memo" in curator.submit(add, action="favour", topics="volcanoes")
    assert "roasted" not in str(api.post("/context/", turn)["messages"])


def test_a_bullet_with_an_id_names_its_other_filters(api):
    memo = api.remember("ana", "I keep bees.")["memo"]["id"]
    bullet = {"action": "exclude", "memos": {"ids": [memo], "kinds": ["goal"]}}

    text = api.post("/people/ana/playbook/bullets/", bullet)["text"]

    assert text == "Always: leave out one particular memo, if among goals."


def test_editing_only_a_mistake_makes_a_version_that_can_be_rolled_back(api, curator):
    api.patch("/people/ana/", {})
    bullet = {"action": "correct", "mistake": "Too long.", "correction": "Be brief."}
    id = api.post("/people/ana/playbook/bullets/", bullet)["id"]
    playbook = f"{list_url(StoredPlaybook)}{StoredPlaybook.objects.get().pk}"

    assert "Nothing was changed." in curator.submit(f"{playbook}/{id}/edit/", **bullet)
    curator.submit(f"{playbook}/{id}/edit/", **bullet | {"mistake": "It rambled."})

    assert "The mistake: Too long." in curator.read(f"{playbook}/2/version/")
    curator.submit(f"{playbook}/1/rollback/")
    stored = StoredPlaybook.objects.get()
    assert (stored.version, stored.bullets[0].mistake) == (3, "Too long.")
