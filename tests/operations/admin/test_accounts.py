from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.test import Client

from memory.models import Memo
from operations.templatetags.links import list_url, page_url
from tests.support.staff import PRIVATE, Staff, hire, hire_curator

LOGIN = "/admin/login/"


def log_in(name, password="a long password", client=None, url=LOGIN):
    return (client or Client()).post(url, {"username": name, "password": password})


def test_the_log_names_each_grant_and_can_be_searched(superuser, workspace, outsider):
    vic, group = hire("vic", workspace), Group.objects.create(name="readers")
    private = Permission.objects.get(codename=PRIVATE).pk

    superuser.edit(page_url(vic), workspaces=outsider.workspace.pk, user_permissions=private)
    superuser.edit(page_url(vic), is_superuser="on")
    superuser.edit(page_url(group), permissions=private)

    found = superuser.read(list_url(LogEntry), q="theirs")
    assert "Granted workspaces: theirs. Removed workspaces: ours." in found
    assert f"Granted permissions: {PRIVATE}." in found
    assert "superuser status” on" not in found
    assert "superuser status” on" in superuser.read(list_url(LogEntry), q="vic")
    assert f"Granted permissions: {PRIVATE}." in superuser.read(list_url(LogEntry), q="readers")


def test_a_user_form_opened_earlier_restores_no_grant(superuser, workspace, outsider):
    url = page_url(vic := hire("vic", workspace))
    earlier = superuser.form_data(url)
    superuser.edit(url, workspaces=[])

    superuser.submit(url, **earlier | {"email": "vic@example.org"})
    both = {"workspaces": [workspace.pk, outsider.workspace.pk]}
    refused = superuser.submit(url, **earlier | both)

    assert User.objects.get(pk=vic.pk).email == "vic@example.org"
    assert "changed after you opened" in refused
    assert not vic.workspaces.exists()


def test_a_first_grant_survives_an_error_in_another_field(superuser, workspace):
    url = page_url(User.objects.create_user("new"))

    page = superuser.edit(url, workspaces=workspace.pk, email="not an address")

    assert "valid email" in page
    assert 'name="initial-workspaces"' not in page


def test_the_last_superuser_stays_one(superuser):
    url = page_url(superuser.user)

    assert "last superuser" in superuser.edit(url, is_superuser="")
    assert "last superuser" in superuser.edit(url, is_active="")
    superuser.submit(page_url(superuser.user, "delete"), expect=403, post="yes")

    other = Staff(User.objects.create_superuser("other"))
    other.edit(url, is_superuser="")
    assert list(User.objects.filter(is_superuser=True)) == [other.user]


def test_a_superuser_lifts_a_lockout(superuser, workspace):
    vic = hire("vic", workspace)
    for _ in range(5):
        log_in("vic", "wrong")
    lift = {"action": "let_in", "_selected_action": vic.pk}

    assert "locked out<" in superuser.read(list_url(User))
    assert "vic may log in again" in superuser.submit(list_url(User), **lift)
    assert log_in("vic").status_code == 302
    assert "None of them" in superuser.submit(list_url(User), **lift)
    assert LogEntry.objects.get().change_message == "Lifted the lockout."


def test_only_an_account_with_nothing_in_the_log_is_offered_for_deletion(
    superuser, curator, workspace
):
    unused = hire("vic", workspace)
    curator.submit(page_url(workspace, "key"), name="app")

    assert page_url(curator.user, "delete") not in superuser.read(page_url(curator.user))
    assert "delete_selected" not in superuser.read(list_url(User))
    superuser.submit(page_url(unused, "delete"), post="yes")
    assert not User.objects.filter(username="vic").exists()


def test_a_deactivated_users_session_does_not_return_with_them(superuser, viewer):
    superuser.edit(page_url(viewer.user), is_active="")
    superuser.edit(page_url(viewer.user), is_active="on")

    assert viewer.client.get("/admin/").url.startswith(LOGIN)


def test_logging_in_after_pressing_a_button_leads_back_to_its_page(api):
    hire_curator("olga", api.workspace)
    api.remember("ana", "I keep bees.")
    client, memo = Client(), Memo.objects.get()

    login_page = client.post(page_url(memo, "act"), {"step": "pin"}).url
    back = client.get(log_in("olga", client=client, url=login_page).url, follow=True)

    assert back.request["PATH_INFO"] == page_url(memo)
    assert b"Nothing was changed" in back.content


def test_forms_from_before_a_login_lead_somewhere(workspace):
    hire_curator("olga", workspace)
    client = Client(enforce_csrf_checks=True)
    token = {"csrfmiddlewaretoken": client.get(LOGIN).context["csrf_token"]}
    login = {"username": "olga", "password": "a long password", **token}
    client.post(LOGIN, login)

    assert client.post(LOGIN, login).url == "/admin/"
    stale = client.post(page_url(workspace, "key"), {"name": "app", **token})
    assert (stale.status_code, b"reload it" in stale.content) == (403, True)
    assert not workspace.api_keys.exists()
