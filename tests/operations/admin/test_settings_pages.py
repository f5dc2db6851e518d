import re

from conversations.models import Person
from operations.templatetags.links import page_url
from playbooks.models import StoredPlaybook


def test_a_key_is_shown_once_and_works_until_it_is_revoked(curator, workspace, client):
    page = curator.submit(page_url(workspace, "key"), name="app")
    key = re.search(r'id="key">(.+?)<', page)[1]

    def status():
        return client.get("/api/v1/status/", headers={"Authorization": f"Bearer {key}"}).status_code

    reloaded = curator.submit(page_url(workspace, "key"), name="app")
    assert "cannot be shown again. Revoke it" in reloaded
    assert workspace.api_keys.filter(name="app").count() == 1
    listing = curator.read(page_url(workspace))
    assert key not in listing
    assert status() == 200
    curator.submit(re.search(r'href="([^"]+/revoke/)"', listing)[1])
    assert status() == 401


def test_the_policy_keeps_only_what_is_filled_in_and_names_a_bad_value(curator, workspace):
    url = page_url(workspace, "policy")

    curator.edit(url, **{"memos.archive_below": "0.3", "search.weights.words": "2"})
    refused = curator.edit(url, **{"llm.tries": "0"})
    curator.edit(url, **{"memos.archive_below": ""})

    workspace.refresh_from_db()
    assert "greater than 0" in refused
    assert workspace.policy_overrides == {"search": {"weights": {"words": 2}}}


def test_a_profile_edit_merges_as_the_api_does(api, curator):
    api.patch("/people/ana/", {"preferences": {"tone": "warm", "pace": "slow"}})
    url = page_url(Person.objects.get(), "edit")

    refused = curator.edit(url, time_zone="Mars")
    curator.edit(url, topics_to_avoid="war, debt", pace="", cross_session_recall="")

    ana = Person.objects.get()
    assert "IANA name" in refused
    assert ana.preferences == {"tone": "warm", "topics_to_avoid": ["war", "debt"]}
    assert (ana.cross_session_recall, ana.session_continuity) == (False, True)


def test_a_bullet_is_written_changed_compared_and_removed(api, curator):
    api.patch("/people/ana/", {})
    new = page_url(Person.objects.get(), "bullet")

    assert "which memos" in curator.submit(new, action="favour")
    assert "needs it" in curator.submit(new, action="admit", kinds="fact")
    page = curator.submit(new, action="favour", emotions="sadness", stages=2, kinds="gratitude")
    edit = re.search(r'href="([^"]+/edit/)"', page)[1]
    curator.edit(edit, max_age_days=7)
    changes = curator.read(page_url(StoredPlaybook.objects.get()).replace("change", "2/version"))

    assert "at stage 2: favour gratitude entries from the last 7 days." in changes
    assert "at stage 2: favour gratitude entries.</del>" in changes
    assert "Edited by olga" in changes
    curator.submit(edit.replace("/edit/", "/remove/"))
    assert api.get("/people/ana/playbook/")["retrieval_strategies"] == []
