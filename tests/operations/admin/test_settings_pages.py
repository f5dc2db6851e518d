import re

from conversations.models import Person
from core.jobs import drain
from core.models import Workspace
from memory.models import Memo
from operations.templatetags.links import page_url
from playbooks.models import StoredPlaybook
from tests.operations.admin.test_memos import listed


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
    assert "greater than or equal to 1" in refused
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


def test_the_policy_form_gives_ranges_and_lists_every_error_at_the_top(curator, workspace):
    url = page_url(workspace, "policy")

    apart = curator.edit(url, **{"context.due_within_hours": "99999999", "llm.tries": "0"})
    together = curator.edit(url, **{"context.input_limit": "4096"})

    assert "How early an open loop counts as due. From 0 to 8,760." in apart
    assert re.findall(r'href="#id_(.+?)"', apart) == ["llm.tries", "context.due_within_hours"]
    marked = re.findall(r'href="#id_context\.(.+?)"', together)
    assert marked == ["input_limit", "reserved_tokens"]
    assert Workspace.objects.get().policy_overrides == {}


def test_a_policy_form_opened_earlier_undoes_nothing(curator, workspace):
    url = page_url(workspace, "policy")
    earlier = curator.form_data(url)
    curator.edit(url, **{"llm.tries": "5"})

    saved = curator.submit(url, **earlier | {"memos.candidates": "4"})
    refused = curator.submit(url, **earlier | {"llm.tries": "2"})

    assert "Changed memos.candidates from the default to 4." in saved
    assert "changed after you opened" in refused
    policy = Workspace.objects.get().policy
    assert (policy.llm.tries, policy.memos.candidates) == (5, 4)


def test_a_key_can_be_one_persons_read_only_and_brief(curator, workspace):
    curator.submit(page_url(workspace, "key"), name="phone", person="ana", read_only="on", days=7)

    key = workspace.api_keys.get()
    assert (key.person.external_id, key.read_only) == ("ana", True)
    assert "expires <time" in curator.read(page_url(workspace))


def test_a_superuser_renames_a_workspace_and_its_keys_keep_working(superuser, api, outsider):
    url = page_url(api.workspace, "rename")

    assert "Another workspace has this name" in superuser.edit(url, name="theirs")
    assert "Renamed “ours” to “prod”." in superuser.edit(url, name="prod")
    assert api.get("/status/")["pending"] == 0


def test_a_superuser_deletes_a_workspace_by_typing_its_name(superuser, curator, api, outsider):
    api.remember("ana", "I keep bees.")
    outsider.remember("ana", "I sell honey.")
    url = page_url(api.workspace, "delete")

    curator.submit(url, expect=403, name="ours")
    assert "not this workspace" in superuser.submit(url, name="theirs")
    assert "Deleted the workspace “ours”." in superuser.submit(url, name="ours")

    assert listed(superuser) == ["I sell honey."]
    assert api.client.get("/api/v1/status/").status_code == 401
    drain()
    assert Memo.objects.get().text == "I sell honey."


def test_the_profile_form_holds_all_of_a_profile_and_keeps_a_comma(api, curator):
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["Washington, D.C."]}})
    url = page_url(Person.objects.get(), "edit")
    shown = curator.form_data(url)["topics_to_avoid"]

    curator.edit(url, topics_to_avoid=f"{shown}, war", openness="high", sleep_hours="7.5", steps=0)

    ana = api.get("/people/ana/")
    assert ana["preferences"] == {"topics_to_avoid": ["Washington, D.C.", "war"]}
    assert ana["big_five"] == {"openness": "high"}
    assert ana["health_baseline"] == {"sleep_hours": 7.5, "steps": 0}
    assert "Nothing was changed" in curator.edit(url)


def test_health_needs_the_permission_for_private_transcripts(api, curator, discreet):
    api.patch("/people/ana/", {"health_baseline": {"heart_rate": 161.5}})
    api.put("/people/ana/health/2026-01-05/", {"sleep_hours": 13.5})
    ana = Person.objects.get()

    assert all(figure in curator.read(page_url(ana)) for figure in ("161.5", "13.5 hours"))
    pages = discreet.read(page_url(ana)) + discreet.read(page_url(ana, "edit"))
    assert not any(figure in pages for figure in ("161.5", "13.5 hours"))
