import pytest
import time_machine
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.utils import timezone

from conversations.models import Person, Session
from core.models import Job, Workspace
from memory.models import Memo
from operations.templatetags.links import list_url, page_url
from playbooks.models import Trace
from tests.support.admin_world import SCOPED, furnish, list_pages, row_pages
from tests.support.staff import Staff, hire

INSPECTOR = "/admin/playbooks/trace/inspect/"


def test_another_workspace_is_on_no_page_and_in_no_search_autocomplete_or_action(
    curator, api, outsider
):
    furnish(api, "Ourword")
    theirs = furnish(outsider, "Theirword")
    filters = [{}, {"q": "theirword"}, {"workspace": theirs[Workspace].pk}]
    filters.append({"person": theirs[Person].pk})

    for url in list_pages()[1:]:
        assert "Ourword" in curator.read(url) or url == list_url(Workspace)
        for query in filters:
            page = curator.read(url, **query)
            assert "Theirword" not in page, (url, query)
            assert ">theirs<" not in page
    assert "Theirword" not in curator.read("/admin/")
    curator.read("/admin/", expect=404, workspace=theirs[Workspace].pk)

    for url in row_pages(theirs):
        curator.read(url, expect=404)
        curator.submit(url, expect=404)

    for field, model in (("person", Person), ("session", Session)):
        source = {"app_label": "playbooks", "model_name": "trace", "field_name": field}
        own = model.objects.get(workspace=api.workspace)
        for url in ("/admin/autocomplete/", list_url(Trace, "choices")):
            offered = curator.client.get(url, source).json()["results"]
            assert [row["id"] for row in offered] == [str(own.pk)]
        assert "valid choice" in curator.submit(INSPECTOR, **{field: theirs[model].pk})
    assert "cannot replay" in curator.submit(INSPECTOR, message=theirs[Trace].message_id)

    memo = theirs[Memo]
    for action in ("archive", "delete"):
        curator.submit(list_url(Memo), action=action, _selected_action=memo.pk, confirmed="")
    ours = api.workspace.memos.first()
    assert "valid choice" in curator.submit(page_url(ours, "merge"), others=memo.pk)
    curator.submit(list_url(Job, "retry"), workspace=theirs[Workspace].pk)
    assert Memo.objects.get(pk=memo.pk).status == "active"
    assert Job.objects.failed().count() == 2


def test_a_grant_alone_shows_everything_and_changes_nothing(viewer, api):
    rows = furnish(api, "Ourword")
    reading = ("/change/", "/version/", "/messages/")

    for url in row_pages(rows):
        if "laterlink" in url:
            viewer.submit(url, expect=404)  # Its words are private.
        elif url.endswith(reading):
            viewer.read(url)
        else:
            viewer.submit(url, expect=403)
    viewer.submit(list_url(Job, "retry"), expect=403)
    viewer.submit(list_url(Memo), action="archive", _selected_action=rows[Memo].pk)

    assert set(Memo.objects.values_list("status", flat=True)) == {"active"}
    assert not LogEntry.objects.exists()


def test_a_refused_page_says_why_and_leads_back(viewer, workspace):
    missing = viewer.read(page_url(Memo(pk=1)), expect=404)
    forbidden = viewer.read(page_url(workspace, "policy"), expect=403)

    assert "deleted or merged" in missing
    assert "needs a permission" in forbidden
    assert all('href="/admin/"' in page for page in (missing, forbidden))
    viewer.read(list_url(Memo), expect=400, kind__exact="\0")


def test_every_model_is_scoped_to_workspaces_or_kept_for_superusers(workspace):
    everything = Staff(hire("eve", workspace, Permission.objects.values("codename")))

    assert admin.site._registry.keys() - SCOPED.keys() == {User, Group, LogEntry}
    for model in (User, Group, LogEntry):
        everything.read(list_url(model), expect=403)
    everything.read(page_url(everything.user), expect=403)
    everything.submit(list_url(Workspace, "add"), expect=403, name="mine")


def test_a_superuser_adds_staff_and_grants_them_a_workspace(superuser, workspace):
    password = {"password1": "tide of many memos", "password2": "tide of many memos"}
    superuser.submit(list_url(User, "add"), username="new", **password)
    user = User.objects.get(username="new")
    private = Permission.objects.get(codename="read_private_transcripts")
    grant = {"workspaces": workspace.pk, "user_permissions": private.pk}

    superuser.submit(page_url(user), username="new", is_active="on", **grant)

    assert "ours" in Staff(user).read(list_url(Workspace))
    assert user.has_perm("conversations.read_private_transcripts")


@pytest.mark.parametrize("url", ["/admin/", "/admin/memory/memo/1/change/", INSPECTOR])
def test_a_visitor_is_sent_to_log_in(db, url):
    assert Client().get(url).url.startswith("/admin/login/")


def test_five_wrong_passwords_lock_that_login_for_a_quarter_of_an_hour(workspace):
    hire("olga", workspace)
    hire("vic", workspace)

    def log_in(name, password="a long password"):
        return Client().post("/admin/login/", {"username": name, "password": password})

    assert [log_in("olga", "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    locked = log_in("olga")
    assert (locked.status_code, locked["Retry-After"]) == (429, "900")
    assert log_in("vic").status_code == 302
    with time_machine.travel(timezone.now().timestamp() + 16 * 60):
        assert log_in("olga").status_code == 302
