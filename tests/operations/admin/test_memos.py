from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from conversations.models import Message, Person
from memory.models import Conflict, Memo
from operations.templatetags.links import list_url, page_url


def write(api, text, days_ago=0, person="ana", **fields):
    at = (timezone.now() - timedelta(days=days_ago)).isoformat()
    return Memo.objects.get(external_id=api.remember(person, text, at=at, **fields)["memo"]["id"])


def last_change(memo):
    change = memo.history.latest("pk")
    return change.action, change.operator


def listed(staff, **query):
    return [memo.text for memo in staff.client.get(list_url(Memo), query).context["cl"].result_list]


def test_an_edit_is_embedded_again_and_signed(api, curator):
    memo = write(api, "I keep bees.")
    before = memo.vectors.get().embedding

    page = curator.edit(page_url(memo, "edit"), text="I play the cello.")
    api.settle()

    assert "Edited by olga" in page
    assert "I keep bees." in page
    assert memo.vectors.get().embedding != before
    assert listed(curator, q="string instrument") == ["I play the cello."]


def test_an_edit_leaves_alone_what_changed_while_the_form_was_open(api, curator):
    memo = write(api, "I keep bees.\nTen hives.")
    form = curator.form_data(page_url(memo, "edit"))
    api.patch(f"/memos/{memo.external_id}/", {"text": "I keep wasps."})

    sent = {"importance": 0.9, "text": "I keep bees.\r\nTen hives."}
    curator.submit(page_url(memo, "edit"), **form | sent)

    memo.refresh_from_db()
    assert (memo.text, memo.importance, memo.edited_by_operator) == ("I keep wasps.", 0.9, False)


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"text": "x" * 10_001}, "no more than 10000 characters"),
        ({"text": " "}, "required"),
        ({"confidence": "nan"}, "Enter a number"),
        ({"topics": "x" * 201}, "no more than 200 characters"),
    ],
)
def test_an_edit_that_the_api_would_refuse_is_refused(api, curator, change, error):
    memo = write(api, "I keep bees.")

    assert error in curator.edit(page_url(memo, "edit"), **change)
    assert last_change(memo) == ("created", "")


def test_pinning_archiving_and_restoring_are_signed(api, curator):
    memo = write(api, "I keep bees.")
    steps = {"pin": "edited", "unpin": "edited", "archive": "archived", "restore": "restored"}

    for step, action in steps.items():
        curator.submit(page_url(memo, "act"), step=step)
        memo.refresh_from_db()
        assert last_change(memo) == (action, "olga")
        assert (memo.pinned, memo.status == "archived") == (step == "pin", step == "archive")


def test_a_supersession_is_shown_as_a_chain_and_can_be_undone(api, curator):
    old, new = write(api, "I live in Berlin.", 9), write(api, "I live in Paris.")

    assert page_url(old) in curator.read(page_url(new))
    assert "neither archived nor restored" in curator.submit(page_url(old, "act"), step="archive")
    curator.submit(page_url(old, "act"), step="undo")

    assert sorted(api.texts("ana")) == ["I live in Berlin.", "I live in Paris."]
    assert last_change(old) == ("restored", "olga")


def test_merging_offers_only_its_own_audience_and_keeps_both_proofs(api, curator):
    keep, other = write(api, "I keep bees."), write(api, "I sell honey at the market.")
    write(api, "I keep bees too.", person="ben")

    offer = curator.read(page_url(keep, "merge"))
    curator.submit(page_url(keep, "merge"), others=other.pk)

    assert "honey" in offer
    assert "bees too" not in offer
    assert [memo["reinforcement_count"] for memo in api.memos("ana")] == [2]
    assert last_change(keep) == ("merged", "olga")


def test_deleting_asks_first_withholds_the_source_and_is_logged(api, curator):
    api.say("ana", "I live in Lviv.")
    selection = {"action": "delete", "_selected_action": Memo.objects.get().pk}

    assert "for good?" in curator.submit(list_url(Memo), **selection)
    assert Memo.objects.exists()
    curator.submit(list_url(Memo), **selection, confirmed="")

    assert not Memo.objects.exists()
    assert Message.objects.get().withheld
    assert LogEntry.objects.get().user == curator.user


def test_an_action_on_several_does_what_it_can_and_says_what_it_cannot(api, curator):
    memos = [write(api, "I live in Berlin.", 9), write(api, "I live in Paris.")]

    page = curator.submit(list_url(Memo), action="archive", _selected_action=[m.pk for m in memos])

    assert "Archived 1 memo." in page
    assert "neither archived nor restored" in page


def test_an_added_memo_goes_through_evolution(api, curator):
    write(api, "I live in Berlin.", 9)

    curator.submit(page_url(Person.objects.get(), "remember"), text="I live in Paris.")

    assert api.texts("ana") == ["I live in Paris."]
    assert last_change(Memo.objects.active().get())[1] == "olga"


def test_the_list_sorts_by_strength_and_searches_by_meaning_across_people(api, viewer):
    write(api, "I have a dog called Rex.", confidence=0.5)
    write(api, "I work as an accountant.", person="ben", confidence=0.8)
    write(api, "I am allergic to peanuts.", person="eva", confidence=0.3)

    assert [text[:6] for text in listed(viewer, o="1")] == ["I work", "I have", "I am a"]
    write(api, "Я живу у Львові.")
    assert listed(viewer, q="pets") == ["I have a dog called Rex."]
    assert listed(viewer, q="EANUT") == ["I am allergic to peanuts."]
    assert listed(viewer, q="ЛЬВ")[0] == "Я живу у Львові."
    assert listed(viewer, q="volcanoes of Mars") == []


@pytest.mark.parametrize(
    ("keep", "left"),
    [("older", ["Berlin"]), ("newer", ["Paris"]), ("both", ["Berlin", "Paris"])],
)
def test_a_conflict_is_resolved_once(api, curator, keep, left):
    older = write(api, "I live in Berlin.", 9, pinned=True)
    write(api, "I live in Paris.")
    url = page_url(Conflict.objects.get(), "resolve")

    assert "Nothing to review" in curator.submit(url, keep=keep)
    assert "already been resolved" in curator.submit(url, keep="newer")
    assert sorted(api.texts("ana")) == [f"I live in {city}." for city in left]
    assert last_change(older)[1] == "olga"


def test_the_chart_marks_each_reinforcement_and_ends_on_the_day_of_archiving(api, viewer):
    for days_ago in (200, 100, 0):
        memo = write(api, "We deploy on Tuesdays.", days_ago, kind="note")

    context = viewer.client.get(page_url(memo)).context
    chart, day = context["chart"], context["archive_date"]

    assert [round(dot.x) for dot in chart.dots] == [0, 29, 58, 100]
    assert chart.lines[0].marks[-1].y == pytest.approx(100 - 100 * memo.strength, abs=0.1)
    assert memo.strength_at(day).value < 0.2 <= memo.strength_at(day - timedelta(days=1)).value
