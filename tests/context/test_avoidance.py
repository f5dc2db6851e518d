import pytest

from context.curation.avoidance import Avoidance
from context.curation.topics import gives_away
from core.downloads import DownloadFailed
from core.errors import Unavailable
from core.models import EmbeddingModel
from core.policy.context import ContextPolicy
from tests.context.scenes import context, note, store, texts

SHELLED = "My home town was shelled last spring."
WARM = "It was a warm day in my home town."


def avoid(api, *topics, person="ana"):
    api.patch(f"/people/{person}/", {"preferences": {"topics_to_avoid": topics}})


def test_with_war_to_avoid_the_shelling_stays_out_and_a_warm_day_stays_in(api):
    store(api, "s0", [SHELLED])
    note(api, SHELLED, "event")
    note(api, WARM, "event")
    assert "shelled" in context(api, "Tell me about my home town.")["block"]
    avoid(api, "war")
    answer = context(api, "Tell me about my home town.")
    assert "shelled" not in str(answer)
    assert texts(answer["memos"]) == [WARM]


def test_a_topic_on_no_list_is_avoided_by_its_meaning(api):
    mass, market = "On Sundays I go to Mass and pray.", "On Sundays I go to the market."
    store(api, "s0", [mass, market])
    avoid(api, "religion")
    assert not gives_away(mass, ["religion"])
    answer = context(api, "Where do I go on Sundays?")
    assert "Mass" not in str(answer)
    assert market in answer["block"]


@pytest.mark.parametrize(
    ("topic", "hidden", "shown"),
    [
        ("divorce", "Our marriage ended last year.", "My wife and I went dancing on Saturday."),
        ("war", "Tanks rolled through our town.", "The boiler was serviced last week."),
        ("work", "I got a promotion.", "The tomatoes are finally ripe."),
    ],
)
def test_a_text_that_is_only_just_near_gets_a_second_opinion(api, topic, hidden, shown):
    avoidance = Avoidance((topic,), ContextPolicy().topic_threshold)
    assert avoidance.allowed([hidden, shown]) == [shown]


def test_what_is_in_doubt_stays_out_once_the_second_opinions_are_spent(api, monkeypatch):
    doubtful = ["My wife and I went dancing on Saturday.", "My husband makes the best pancakes."]
    monkeypatch.setattr("context.curation.avoidance.MOST_SECOND_OPINIONS", 1)
    avoidance = Avoidance(("divorce",), ContextPolicy().topic_threshold)
    assert avoidance.allowed(doubtful) == doubtful[:1]


def test_what_is_in_doubt_stays_out_without_the_entailment_model(api, monkeypatch):
    def missing(premise, hypothesis):
        raise DownloadFailed("It could not be downloaded.")

    monkeypatch.setattr("context.curation.topics.infer", missing)
    avoidance = Avoidance(("divorce",), ContextPolicy().topic_threshold)
    texts = ["My husband makes the best pancakes.", "The tomatoes are finally ripe."]
    assert (avoidance.allowed(texts), avoidance.degraded) == (texts[1:], False)


def test_a_word_that_only_starts_like_the_topic_does_not_count(api):
    note(api, warfarin := "I take 3 mg of warfarin every evening.")
    avoid(api, "war")
    assert texts(context(api, "What do I take every evening?")["memos"]) == [warfarin]


def test_a_readers_avoided_topic_holds_when_another_speaks_and_is_not_named(api):
    api.session("group", "ana", "ben")
    note(api, SHELLED, "event", person="ben", audience=["ana", "ben"])
    avoid(api, "invasion")
    answer = context(api, "What happened to my home town?", person="ben", session="group")
    assert "shelled" not in str(answer)
    assert "invasion" not in str(answer)


def test_what_cannot_be_checked_stays_out_while_the_embedder_is_down(api, monkeypatch):
    note(api, "On Sundays I go to Mass.")
    avoid(api, "churchgoing")

    def down(*_, **__):
        raise Unavailable("The embedder is down.")

    monkeypatch.setattr(EmbeddingModel, "embed", down)
    answer = context(api, "Where is it that I go on Sundays, again?")
    assert (answer["memos"], answer["degraded"]) == ([], ["embedder"])


@pytest.mark.parametrize(
    ("text", "topic", "expected"),
    [
        ("Both wars were long.", "War", True),
        ("A warm reward, afterwards.", "war", False),
        ("I found sea shells.", "war", False),
        ("They shelled Kharkiv.", "war", True),
        ("The accident wrecked my car.", "my car accident", True),
        ("I washed my car.", "my car accident", False),
        ("那场战争很可怕", "战争", True),
        ("Will phoned.", "Will", True),
        ("Anything at all.", "*", False),
        ("Anything at all.", "(.*)", False),
    ],
)
def test_topics_are_matched_by_whole_words_in_any_form(text, topic, expected):
    assert gives_away(text, [topic]) == expected
