from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from conversations.audiences import readers_named
from conversations.jobs import summarise_sessions, theme_quiet_sessions
from conversations.models import Message, Session, Summary
from conversations.summaries import prior_themes, rolling
from conversations.summaries.local_themes import themes_of
from core.models import Job
from core.tokens import count_tokens

ANSWER = {
    "narrative": "Ana planned her garden.",
    "themes": ["gardening"],
    "emotional_journey": "She stayed calm.",
    "unresolved_topics": ["the fence"],
}


def talk(api, count, session="s1", person="ana", about="garden", start=0, **fields):
    messages = [
        {"id": f"{person}{n}", "person": person, "text": f"The {about} needs plant{n}.", **fields}
        for n in range(start, start + count)
    ]
    api.post("/messages/", {"session": session, "messages": messages})
    summarise()


def summarise():
    summarise_sessions(list(Session.objects.values_list("pk", flat=True)))


def summary(api, session="s1", **query):
    return api.get(f"/sessions/{session}/summary/", **query)


@pytest.mark.parametrize(
    ("kind", "first_at", "kept", "every"), [("chat", 30, 15, 20), ("reflection", 20, 12, 15)]
)
def test_a_summary_starts_and_rolls_on_schedule(api, kind, first_at, kept, every):
    api.session("s1", "ana", kind=kind)
    covered, sent = [], 0
    for count in (first_at - 1, 1, every - 1, 1):
        talk(api, count, start=sent)
        sent += count
        covered.append(summary(api)["message_count"])

    assert covered == [0, first_at - kept, first_at - kept, first_at - kept + every]
    assert Message.objects.filter(Summary.objects.get().covered).count() == covered[-1]


def test_a_long_session_stays_within_the_length_and_keeps_its_shape(api):
    api.store("ana", "I still haven't decided about the fence.", emotion={"primary": "worry"})
    talk(api, 250, emotion={"primary": "calm"})

    found = summary(api)
    assert 200 < count_tokens(found["narrative"]) <= 500
    assert found["themes"][0] == "garden"
    assert found["emotional_journey"] == "It began with worry and moved to calm."
    assert found["unresolved_topics"] == ["fence"]


def test_each_partner_has_a_summary_of_their_own_lane(api):
    api.session("us", "ana", "ben", kind="partner")
    talk(api, 30, "us", "ana", "garden")
    talk(api, 30, "us", "ben", "balcony")

    assert "garden" in summary(api, "us", person="ana")["narrative"]
    assert "balcony" not in str(summary(api, "us", person="ana"))
    assert "garden" not in str(summary(api, "us", person="ben"))
    assert summary(api, "us")["themes"] == []


def test_someone_who_joins_later_gets_nothing_of_the_summary(api):
    talk(api, 30)
    api.put("/sessions/s1/people/ben/")
    summarise()

    assert "garden" not in str(summary(api, person="ben"))


def test_a_deleted_message_leaves_the_summary_at_once_and_it_is_rebuilt(api):
    api.store("ana", "The zeppelin museum in Friedrichshafen hired me as curator.", id="secret")
    talk(api, 35)
    assert "zeppelin" in summary(api)["narrative"]

    api.delete("/sessions/s1/messages/secret/")
    assert "zeppelin" not in str(summary(api))
    summarise()

    assert summary(api)["message_count"] == 20
    assert "zeppelin" not in str(summary(api))


def test_a_summary_in_the_making_is_dropped_if_a_source_is_deleted(api, monkeypatch):
    write = rolling.summarise

    def write_then_lose_a_source(*args):
        api.delete("/sessions/s1/messages/ana0/")
        return write(*args)

    monkeypatch.setattr(rolling, "summarise", write_then_lose_a_source)
    talk(api, 30)

    assert not Summary.objects.exists()


def test_recurring_themes_of_the_same_people_come_first(api, workspace):
    api.store("ana", "We argued about money again.", "one")
    api.store("ana", "I can't sleep because of the neighbours. And there is the money.", "two")
    api.session("others", "ana", "ben")
    api.store("ana", "The holiday is booked.", "others")
    summarise()

    prior = prior_themes(readers_named(workspace, ["ana"]), None, timezone.now())

    assert (prior.themes, prior.session_count) == (["money", "neighbours"], 2)
    assert prior_themes(readers_named(workspace, ["ben"]), None, timezone.now()).themes == []


def test_the_llm_rolls_forward_from_its_last_summary(api, llm):
    llm.default = ANSWER
    talk(api, 30)
    talk(api, 20, start=30)

    assert summary(api)["narrative"] == ANSWER["narrative"]
    prompt = llm.requests[-1]["messages"][-1]["content"]
    assert ANSWER["narrative"] in prompt
    assert "plant14." not in prompt


def test_the_local_engine_finishes_when_the_llm_talks_nonsense(api, llm):
    llm.default = "Sure!"
    talk(api, 30)

    assert "garden" in summary(api)["narrative"]


def test_the_llm_names_the_themes_once_the_session_is_quiet(api, llm):
    llm.default = {"themes": ["spring planting"]}
    talk(api, 2)
    waiting = Job.objects.get(kind=theme_quiet_sessions.name)
    assert waiting.run_after > timezone.now() + timedelta(minutes=29)

    theme_quiet_sessions([waiting.target])

    assert summary(api)["themes"] == ["spring planting"]


def test_backfill_makes_the_summaries_that_are_missing(api):
    talk(api, 30)
    Summary.objects.all().delete()
    Job.objects.all().delete()

    call_command("backfill_summaries", stdout=StringIO())

    assert summary(api)["message_count"] == 15


def test_a_theme_is_a_whole_noun_phrase_without_its_verb():
    said = ["I signed up for a half marathon in May.", "My dog Bruno is ill.", "The boiler leaked."]
    assert themes_of(said, limit=5) == ["dog Bruno", "half marathon", "boiler"]


def test_a_theme_is_a_thing_and_never_code_a_date_an_adjective_or_a_greeting():
    said = [
        "Hey Mel! Look at the following, from October: `debug = False`. I want a strong password.",
        "Thanks, Mel. It says False in October too. Is the following a strong password?",
    ]
    assert themes_of(said, limit=5, names=["Melanie"]) == ["password"]


def test_small_talk_has_no_theme():
    said = ["hi!", "not bad, you?", "haha true", "that was a long day", "ok see you on Friday"]
    assert themes_of(said, limit=5) == []
