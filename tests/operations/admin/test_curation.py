"""What an operator's correction does to the whole of the next prompt."""

from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from conversations.models import Person
from core.services import change_policy
from memory.models import Conflict, Memo
from operations.admin.memos.forecast import archive_date
from operations.templatetags.links import list_url, page_url
from tests.operations.admin.test_memos import listed, write


def prompt(api, text, person="ana"):
    api.settle()
    messages = api.post("/context/", {"person": person, "text": text})["messages"]
    return "\n".join(message["content"] for message in messages[:-1])


def in_days(days):
    return (timezone.now() + timedelta(days=days)).replace(microsecond=0)


def test_the_newer_side_takes_the_pin_so_a_stray_dose_is_reviewed_too(api, curator):
    write(api, "I take ramipril 5mg.", 9, pinned=True)
    write(api, "I take ramipril 10mg.", 5)
    conflict = Conflict.objects.get()

    assert "It takes over the pin." in curator.read(page_url(conflict))
    curator.submit(page_url(conflict, "resolve"), keep="newer")

    shown = prompt(api, "Tell me a joke.")
    assert "10mg" in shown
    assert "5mg" not in shown
    write(api, "I take ramipril 20mg.")
    assert Conflict.objects.filter(resolved_at=None).count() == 1
    assert "10mg" in prompt(api, "Tell me a joke.")


@pytest.mark.parametrize("private", [False, True])
def test_the_side_that_is_kept_takes_the_sharing_unless_the_operator_declines(
    api, curator, private
):
    older = write(api, "I live in Berlin.", 9, pinned=True)
    api.patch(f"/memos/{older.external_id}/", {"audience": ["ana", "ben"]})
    write(api, "I live in Paris.")
    conflict = Conflict.objects.get()

    assert "is seen by ana, ben" in curator.read(page_url(conflict))
    curator.submit(page_url(conflict, "resolve"), keep="newer", private=private)

    bens = prompt(api, "Where does Ana live?", "ben")
    assert ("Paris" in bens, "Berlin" in bens) == (not private, False)


def test_the_side_that_is_kept_takes_the_due_time(api, curator):
    due = in_days(0) + timedelta(hours=1)
    older = write(api, "Take 5mg of ramipril.", 9, kind="open_loop", due_at=due.isoformat())
    newer = write(api, "The new box of tablets is stronger.", kind="fact")
    conflict = Conflict.objects.create(workspace=api.workspace, older=older, newer=newer)

    assert "It becomes an open loop, due on" in curator.read(page_url(conflict))
    curator.submit(page_url(conflict, "resolve"), keep="newer")

    assert Memo.objects.active().get().due_at == due
    assert "stronger" in prompt(api, "Good morning!")


def test_an_archived_memo_wins_neither_a_conflict_nor_a_merge(api, curator):
    older = write(api, "I live in Berlin.", 9, pinned=True)
    newer = write(api, "I live in Paris.")
    curator.submit(page_url(newer, "act"), step="archive")
    conflict = Conflict.objects.get()

    assert "Keep the newer" not in curator.read(page_url(conflict))
    assert "is archived" in curator.submit(page_url(conflict, "resolve"), keep="newer")
    assert "or archived" in curator.submit(page_url(newer, "merge"), others=older.pk)
    assert "Berlin" in prompt(api, "Where do I live?")
    assert Conflict.objects.get().resolved_at is None


def test_the_operator_chooses_the_survivor_of_a_merge_and_is_told_what_it_gains(api, curator):
    due = in_days(0) + timedelta(hours=1)
    timed = write(api, "Ring the plumber.", kind="open_loop", due_at=due.isoformat(), pinned=True)
    plain = write(api, "Get the leaking tap seen to.", kind="open_loop")

    page = curator.submit(list_url(Memo), action="merge", _selected_action=[timed.pk, plain.pk])
    assert "It takes over the pin. It falls due on" in page
    assert Memo.objects.count() == 2
    curator.submit(page_url(timed, "merge"), others=plain.pk, keep=plain.pk)

    kept = Memo.objects.get()
    assert (kept.pk, kept.pinned, kept.due_at) == (plain.pk, True, due)
    shown = prompt(api, "Good morning!")
    assert ("leaking tap" in shown, "plumber" in shown) == (True, False)


@pytest.mark.parametrize(
    ("other", "why"),
    [
        ({"kind": "fact"}, "The kinds differ"),
        ({"kind": "open_loop", "due_at": "2099-01-01T10:00Z"}, "due at different times"),
    ],
)
def test_a_merge_that_would_lose_a_reminder_is_refused(api, curator, other, why):
    loop = write(api, "Ring the plumber.", kind="open_loop", due_at=in_days(0).isoformat())
    keep = write(api, "The kitchen tap leaks.", **other)

    assert why in curator.submit(page_url(keep, "merge"), others=loop.pk)
    assert "plumber" in prompt(api, "Good morning!")


def test_a_superseded_memo_that_is_merged_in_does_not_hold_again(api, curator):
    api.say("ana", "I live in Berlin.", at=in_days(-9).isoformat())
    api.say("ana", "I live in Paris.", session="s2")
    berlin, paris = Memo.objects.order_by("pk")

    curator.submit(page_url(paris, "merge"), others=berlin.pk)

    lines = prompt(api, "Do I live in Berlin?").splitlines()
    assert any("Paris" in line for line in lines)
    assert all("Paris" in line or "outdated" in line.lower() for line in lines if "Berlin" in line)


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("Dentist on 9 March 2099 at 11am.", "2099-03-09T11:00:00Z"),
        ("Dentist on 4 March 2099 at 3pm.", "2099-03-04T15:00:00Z"),
        ("Dentist on 9 March 2099.", "2099-03-09T11:00:00Z"),
        ("See Dr Okafor on 4 March 2099 at 11am.", "2099-03-04T11:00:00Z"),
        ("See Dr Okafor.", "2099-03-04T11:00:00Z"),
    ],
)
def test_rewording_an_appointment_moves_what_the_words_move(api, curator, text, due):
    memo = write(api, "Dentist on 4 March 2099 at 11am.", kind="open_loop")

    page = curator.edit(page_url(memo, "edit"), text=text)

    assert api.memos("ana")[0]["due_at"] == due
    assert ("It is now due" in page) == (due != "2099-03-04T11:00:00Z")


def test_rewording_only_the_hour_keeps_the_day_that_was_meant(api):
    memo = write(api, "Ring Eva tomorrow at 3pm.", 5, kind="open_loop")

    api.patch(f"/memos/{memo.external_id}/", {"text": "Ring Eva tomorrow at 4pm."})

    assert Memo.objects.get().due_at == memo.due_at + timedelta(hours=1)


def test_saying_the_old_name_again_after_an_edit_raises_a_conflict(api, curator):
    api.say("ana", "I have a dog called Rex.")
    curator.edit(page_url(Memo.objects.get(), "edit"), text="I have a dog called Max.")

    api.say("ana", "My neighbour Rex is a plumber.")
    assert not Conflict.objects.exists()
    api.say("ana", "I have a dog called Rex.")

    assert Conflict.objects.get().older.text == "I have a dog called Max."
    assert "Max" in prompt(api, "What is my dog called?")


def test_an_action_reports_and_logs_only_what_it_changed(api, curator):
    old, new = write(api, "I live in Berlin.", 9), write(api, "I live in Paris.")
    pinned = write(api, "I keep bees.", pinned=True)

    def act(action):
        keys = [old.pk, new.pk, pinned.pk]
        return curator.submit(list_url(Memo), action=action, _selected_action=keys)

    page = act("pin")
    for said in ("Pinned 1 memo.", "1 memo needed no change.", "Left 1 memo alone."):
        assert said in page
    assert "Restored" not in act("restore")
    assert "Nothing was changed." in curator.submit(page_url(new, "act"), step="pin")
    assert "Nothing was changed." in curator.edit(page_url(new, "edit"))
    assert LogEntry.objects.count() == 1
    curator.submit(page_url(new, "act"), step="unpin")
    assert "Pinned by olga" in (history := curator.read(page_url(new)))
    assert "Unpinned by olga" in history

    assert "Undid the supersession of 1 memo." in act("undo")
    api.say("ana", "I live in Paris.")
    assert not Conflict.objects.exists()
    assert all(city in prompt(api, "Where do I live?") for city in ("Berlin", "Paris"))


def test_slow_weak_memos_do_not_hide_those_that_are_about_to_fade(api, viewer):
    change_policy(workspace=api.workspace, changes={"memos.archive_below": 0.25})
    for days in range(300, 480, 20):
        write(api, f"Ticket {days} is open.", days, person=f"p{days}", kind="note", confidence=0.7)
    slow = write(api, "I keep bees.", 40, kind="fact", confidence=0.22)
    for number in range(20):
        slow.pk, slow.external_id, slow.decay_rate, slow.strength = None, number, 0.001, 0.01
        slow.save()
    soon = [m.text for m in Memo.objects.all() if (archive_date(m) or in_days(99)) < in_days(60)]

    response = viewer.client.get("/admin/")

    assert 5 < len(soon) < 9
    assert len(response.context["fading"]) == 5
    assert "?fading=soon" in response.text
    assert sorted(listed(viewer, fading="soon")) == sorted(soon)


def test_a_memos_scope_rhythm_and_expiry_are_shown_and_edited(api, curator):
    memo = write(api, "Water the ferns.", kind="open_loop", scope="home")
    write(api, "I keep bees.")

    assert listed(curator, scope="home") == ["Water the ferns."]
    assert "Expected an iCalendar RRULE" in curator.edit(page_url(memo, "edit"), repeat="daily")
    changes = {"repeat": "FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=8", "expires_at": "2099-01-01T10:00"}
    page = curator.edit(page_url(memo, "edit"), **changes)

    for shown in ("every week on Mon, Thu", "1 Jan 2099, 10:00", "scope=home"):
        assert shown in page
    curator.edit(page_url(memo, "edit"), scope="", repeat="")
    assert Memo.objects.filter(pk=memo.pk, scope="", repeat="").exists()


def test_a_persons_page_tells_open_from_finished_and_shows_conflicts(api, viewer):
    loop = write(api, "Renew the passport.", kind="open_loop")
    for number in range(14):
        loop.pk, loop.external_id = None, number
        loop.save()
    done = [
        write(api, "I want to run a marathon.", kind="goal", state="done"),
        write(api, "Finish the antibiotics.", loop_type="medication", state="done"),
        write(api, "Eye test.", 30, loop_type="appointment", due_at=in_days(-20).isoformat()),
    ]
    write(api, "I live in Berlin.", 9, pinned=True)
    write(api, "I live in Paris.")

    response = viewer.client.get(page_url(Person.objects.get()))

    assert len(response.context["loops"]) == 15
    assert set(response.context["finished"]) == set(done)
    assert set(done).isdisjoint(response.context["memos"])
    assert page_url(Conflict.objects.get()) in response.text
