import pytest
from django.contrib.admin.models import LogEntry

from conversations.models import Message, Person
from core.models import Job
from memory.models import Conflict, LaterLink, Memo
from operations.templatetags.links import list_url, page_url
from tests.operations.admin.test_curation import prompt
from tests.operations.admin.test_memos import write
from tests.support.staff import Staff, hire_curator

QUEUE = list_url(Conflict)


def unsure(api, text, later, confidence=0.5, asks_to_forget=False, **fields):
    """A link that the change model had no part in, so that retraining it changes no test here."""
    memo = write(api, text, 9, **fields)
    api.store("ana", later)
    Job.objects.filter(kind__contains="capture").delete()
    return LaterLink.objects.create(
        memo=memo,
        message=Message.objects.latest("pk"),
        text=later,
        confidence=confidence,
        asks_to_forget=asks_to_forget,
    )


def test_one_queue_leads_from_conflicts_to_the_likeliest_changes(api, curator):
    write(api, "I live in Berlin.", 9, pinned=True)
    write(api, "I live in Paris.")
    doubtful = unsure(api, "I keep bees.", "the hive is so quiet", 0.4)
    likely = unsure(api, "I play the tuba.", "my lips cant take it", 0.8)
    conflict = Conflict.objects.get()

    assert curator.client.get("/admin/").context["to_review"] == 3
    for url in (QUEUE, page_url(Person.objects.get())):
        assert all(page_url(item) in curator.read(url) for item in (conflict, doubtful, likely))
    after = curator.client.post(page_url(conflict, "resolve"), {"keep": "both"}, follow=True)

    assert (after.context["link"], after.context["skip"]) == (likely, page_url(doubtful))
    assert "The last one</a> is settled. Kept both memos. This is the next." in after.text
    assert "I live in Paris." in curator.read(QUEUE, review="resolved")


@pytest.mark.parametrize(
    ("verdict", "pinned"), [("holds", "I drive a Corolla."), ("confirm", "got a leaf now")]
)
def test_a_verdict_decides_what_the_next_prompt_has_and_is_given_once(
    api, curator, verdict, pinned
):
    link = unsure(api, "I drive a Corolla.", "got a leaf now", pinned=True)
    assert "take over its pin" in curator.read(page_url(link))

    assert "Nothing to review" in curator.submit(page_url(link, "settle"), verdict=verdict)

    assert "reviewed already" in curator.submit(page_url(link, "settle"), verdict="confirm")
    assert Memo.objects.active().get(pinned=True).text == pinned
    lines = prompt(api, "Tell me a joke.").splitlines()
    line = next(line for line in lines if pinned in line)
    assert ("Corolla" in line, "leaf" in line) == (True, verdict == "confirm"), lines
    assert sum("Corolla" in line for line in lines) == 1, lines
    assert LogEntry.objects.get().object_repr == f"Memo {link.memo_id}"


def test_words_that_raised_a_conflict_are_reviewed_once(api, curator):
    memo = write(api, "I take 5 mg of warfarin.", 9, pinned=True)
    api.say("ana", "I take 3 mg of warfarin.")
    words = {"text": "I take 3 mg of warfarin.", "confidence": 0.9}
    LaterLink.objects.get_or_create(memo=memo, message=Message.objects.get(), defaults=words)
    assert curator.client.get("/admin/").context["to_review"] == 1

    assert "Nothing to review" in curator.submit(
        page_url(Conflict.objects.get(), "resolve"), keep="older"
    )

    line = next(line for line in prompt(api, "Tell me a joke.").splitlines() if "5 mg" in line)
    assert "3 mg" not in line


def test_a_loop_can_be_marked_as_done(api, curator):
    link = unsure(api, "Finish the antibiotics.", "last one today", loop_type="medication")
    assert "antibiotics" in prompt(api, "Tell me a joke.")

    curator.submit(page_url(link, "settle"), verdict="done")

    assert "antibiotics" not in prompt(api, "Tell me a joke.")
    assert "Nothing to review" in curator.read(QUEUE)


def test_an_edit_alone_loses_no_later_words(api, curator):
    link = unsure(api, "I take ramipril and metformin.", "ive stopped the metformin")

    curator.edit(page_url(link.memo, "edit"), text="I take ramipril.")

    assert "stopped the metformin" in curator.read(QUEUE)
    assert "Nothing to review" in curator.submit(page_url(link, "settle"), verdict="holds")
    assert "ramipril and metformin" not in prompt(api, "What tablets am I on?")


def test_private_words_neither_replace_a_shared_memo_nor_reach_other_staff(api, curator, discreet):
    link = unsure(api, "I keep bees.", "the zeppelin scared them off", audience=["ana", "ben"])

    assert "It has changed" not in curator.read(page_url(link))
    assert "Edit the memo instead" in curator.submit(page_url(link, "settle"), verdict="confirm")
    assert "zeppelin" not in prompt(api, "Does Ana keep bees?", "ben")
    for url in (QUEUE, page_url(link.memo), page_url(link.memo.person)):
        assert "zeppelin" in curator.read(url)
        assert "zeppelin" not in discreet.read(url)
    discreet.submit(page_url(link, "settle"), expect=404, verdict="holds")


def test_obeying_a_request_to_forget_needs_the_permission_to_delete(api, curator):
    link = unsure(api, "I keep bees.", "forget the hive stuff", asks_to_forget=True)
    editor = Staff(hire_curator("ed", api.workspace, without=["delete_memo"]))

    editor.submit(page_url(link, "settle"), expect=403, verdict="confirm")
    assert "Deleted the memo" in curator.submit(page_url(link, "settle"), verdict="confirm")

    shown = prompt(api, "Do I keep bees in a hive?")
    assert ("bees" in shown, "hive" in shown) == (False, False)
