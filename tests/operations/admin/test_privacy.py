from django.contrib.admin.models import LogEntry
from django.db import connection

from conversations.models import Message, Person, Session
from core.models import Workspace
from memory.models import Memo
from operations.templatetags.links import list_url, page_url
from playbooks.models import Trace
from tests.support.admin_world import furnish, list_pages, row_pages, summarise

INSPECTOR = "/admin/playbooks/trace/inspect/"


def test_private_words_need_their_own_permission(api, curator, discreet):
    api.say("ana", "I live in Lviv. Could you keep the zeppelin a secret?", id="m1")
    api.say("ana", "Is the zeppelin ready?", session=None)
    api.session("s2", "ana")
    api.post("/context/", {"person": "ana", "session": "s2", "text": "the zeppelin secret"})
    message, ana = Message.objects.get(external_id="m1"), Person.objects.get()
    summarise(message, "All about the zeppelin.")
    pages = [
        page_url(Memo.objects.get()),
        page_url(message.session),
        page_url(ana, "messages"),
        page_url(Trace.objects.get()),
        f"{INSPECTOR}?message={message.pk}",
        f"{INSPECTOR}?person={ana.pk}&session={message.session_id}&text=Hello",
    ]

    for url in pages:
        assert "zeppelin" in curator.read(url), url
        assert "zeppelin" not in discreet.read(url), url
    discreet.read(list_url(Trace), expect=400, message__text__contains="zeppelin")
    assert "I live in Lviv." in discreet.read(pages[0])
    assert "zeppelin" in curator.submit(page_url(ana, "export"))
    discreet.submit(page_url(ana, "export"), expect=403)


def test_the_inspector_does_not_say_whether_a_guess_is_in_a_private_message(api, curator, discreet):
    api.say("ana", "Is the zeppelin ready?")
    ana = Person.objects.get()

    def results(staff):
        pages = [
            staff.submit(INSPECTOR, person=ana.pk, text=f"The {guess} is ready.")
            for guess in ("zeppelin", "porridge")
        ]
        return {page[page.index('id="budget"') : page.index('id="prompt"')] for page in pages}

    assert (len(results(curator)), len(results(discreet))) == (2, 1)


def test_a_key_would_read_them_so_making_one_needs_it_too(discreet, workspace):
    discreet.submit(page_url(workspace, "key"), expect=403, name="mine")

    assert not workspace.api_keys.exists()


def test_a_channel_is_open_to_all_staff_of_its_workspace(api, viewer):
    api.session("general", kind="channel")
    api.say("ana", "Is the zeppelin ready?", session="general")
    channel = Session.objects.get()

    assert "zeppelin" in viewer.read(page_url(channel))
    assert "zeppelin" in viewer.submit(INSPECTOR, session=channel.pk, text="Hello")


def test_after_an_erasure_the_log_says_who_did_what_and_no_table_has_the_person(api, curator):
    api.say("zephyrine", "I live in Quillhaven.")
    person, memo = Person.objects.get(), Memo.objects.get()
    curator.edit(page_url(person, "edit"), display_name="Zephyrine Q.")
    curator.edit(page_url(memo, "edit"), text="I live near Quillhaven.")
    curator.submit(
        page_url(person, "bullet"), action="correct", mistake="Quillhaven", correction="x"
    )
    curator.submit(page_url(person, "export"))
    curator.client.post(f"/admin/login/?next={list_url(Memo, q='Quillhaven')}", {"username": "x"})

    assert "not this person" in curator.submit(page_url(person, "delete"), id="someone")
    curator.submit(page_url(person, "delete"), id="zephyrine")

    last = LogEntry.objects.latest("pk")
    assert (last.user, last.object_repr) == (curator.user, f"Person {person.pk}")
    assert LogEntry.objects.count() == 5
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT count(*) FROM {table} t WHERE t::text ~* 'zephyrin|quillhav'")
            assert cursor.fetchone() == (0,), table


def test_markup_and_template_syntax_stay_text_on_every_page(api, curator):
    rows = furnish(api, "<script>x</script>{{ 7|add:42 }}{% now 'Y' %}")
    Workspace.objects.update(name="<script>x</script>")
    inspected = f"{INSPECTOR}?message={rows[Trace].message_id}"
    showing = 0

    for url in [*list_pages(), *row_pages(rows), inspected]:
        page = curator.client.get(url).content.decode()
        assert "<script>x" not in page, url
        assert "&gt;49" not in page, url
        showing += "&lt;script&gt;x&lt;/script&gt;{{ 7|add:42 }}" in page

    assert showing >= 20
