from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from conversations.models import Message, Person, Session
from core.models import Job, LlmUsage, Workspace
from memory.models import Memo
from operations.templatetags.links import list_url, message_url, page_url
from tests.support.admin_world import furnish, list_pages
from tests.support.api import Api


def queries(staff, url):
    staff.read(url)
    with CaptureQueriesContext(connection) as captured:
        staff.read(url)
    return len(captured)


def test_a_list_makes_as_many_queries_for_many_rows_as_for_one(api, superuser):
    furnish(api, "First")
    before = {url: queries(superuser, url) for url in list_pages()}

    for name in ("second", "third"):
        furnish(Api(Workspace.objects.create(name=name)), name)

    assert {url: queries(superuser, url) for url in list_pages()} == before


def test_every_page_opens_when_there_is_nothing_to_show(superuser):
    assert "no workspace yet" in superuser.read("/admin/")
    for url in list_pages()[1:]:
        assert 'class="mt-empty"' in superuser.read(url)


def test_a_mistyped_address_is_no_server_error(api, curator):
    rows = furnish(api, "Ours")

    for query in ({"person": "x"}, {"workspace": "9" * 30}, {"q": "a\0b"}, {"p": "99"}, {"o": "x"}):
        for url in list_pages()[1:]:
            curator.read(url, **query)
    curator.read(page_url(rows[Session]), message="9" * 30, page="x")
    curator.read(f"{list_url(Memo)}{'9' * 30}/change/", expect=404)
    assert "no version 7" in curator.read(
        page_url(rows[Person].playbook).replace("change", "7/version")
    )


def test_a_link_to_a_message_opens_its_page_of_the_transcript(api, curator):
    api.store("ana", "Turn 0.")
    few = queries(curator, page_url(Session.objects.get()))
    turns = [{"person": "ana", "text": f"Turn {number}."} for number in range(1, 130)]
    api.post("/messages/", {"session": "s1", "messages": turns})

    page = curator.read(message_url(Message.objects.get(text="Turn 100.")))

    assert "Turn 100." in page
    assert "Turn 99." not in page
    assert queries(curator, page_url(Session.objects.get())) == few


def test_the_dashboard_counts_memos_decisions_and_spending(api, viewer):
    def ago(days):
        return (timezone.now() - timedelta(days=days)).isoformat()

    api.remember("ana", "I live in Berlin.", at=ago(9))
    api.remember("ana", "I live in Paris.")
    api.remember("ana", "The lift is broken.", kind="note", confidence=0.7, at=ago(440))
    LlmUsage.objects.create(workspace=api.workspace, day=timezone.now().date(), calls=2500)

    response = viewer.client.get("/admin/")
    shown = response.context

    assert [part.value for part in shown["census"].statuses] == [2, 1, 0]
    assert [(row.kind, row.total) for row in shown["census"].kinds] == [("fact", 2), ("note", 1)]
    today = {part.label: part.value for part in shown["decisions"].columns[-1].segments}
    assert (today["created"], today["superseded"]) == (3, 1)
    assert [memo.text for memo, _ in shown["fading"]] == ["The lift is broken."]
    assert "2,500 of 10,000 calls" in response.text


def test_failed_jobs_are_retried(api, curator):
    furnish(api, "ValueError")

    assert "Retry failed jobs" in curator.read("/admin/")
    assert "Queued 1 job again." in curator.submit(list_url(Job, "retry"))
    assert not Job.objects.failed().exists()
