from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.capture import CASES, run_cases
from memory.capture import EarlierTurn, Utterance, describe
from memory.capture.local import classifier, training
from memory.capture.local.engine import MAX_SENTENCES, extract

WEDNESDAY = datetime(2023, 5, 24, 12, tzinfo=UTC)


def captured(text, **context):
    return extract(Utterance(text, WEDNESDAY, "Ana", **context))


def texts(text, **context):
    return [statement.text for statement in captured(text, **context)]


@pytest.mark.parametrize(
    ("text", "kind", "fact_type"),
    [
        ("My sister Olya lives in Lviv.", "fact", "family"),
        ("I'm allergic to penicillin.", "fact", "health"),
        ("I play the accordion.", "fact", "hobby"),
        ("I swim every Tuesday morning.", "fact", "routine"),
        ("I work at Siemens.", "fact", "other"),
        ("I want to learn Italian.", "goal", ""),
        ("I'm grateful for my neighbour's soup.", "gratitude", ""),
        ("I went to a wedding in Porto last weekend.", "event", ""),
        ("I have a dentist appointment on Friday.", "open_loop", ""),
        ("We agreed that I cook and he washes up.", "agreement", ""),
        ("We're going to try a weekly walk for a month.", "experiment", ""),
        ("I need you to listen when I'm upset.", "need", ""),
        ("I won't accept being shouted at.", "boundary", ""),
        ("Call me Bob.", "instruction", ""),
    ],
)
def test_each_kind_is_recognised(text, kind, fact_type):
    [statement] = captured(text)
    assert (statement.kind, statement.fact_type) == (kind, fact_type)


@pytest.mark.parametrize(
    "text",
    [
        "I quit smoking.",
        "I moved to Paris.",
        "I no longer work at Google.",
        "I sold my car.",
        "My sister lives in Warsaw now.",
        "I had a motorbike but I sold it.",
        "I thought I was allergic to penicillin but I'm not.",
        "My pension is my only income.",
        "Samantha and I have decided to move in together.",
        "I feel blessed to have friends who check in on me.",
    ],
)
def test_a_change_or_a_whole_claim_is_kept_word_for_word(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("text", "memos"),
    [
        ("ugh long day. btw im allergic to nuts so dont suggest that", ["I'm allergic to nuts."]),
        ("im vegan what should i cook", ["I'm vegan."]),
        ("Since I'm diabetic, can I eat mango?", ["I'm diabetic."]),
        ("As a diabetic, what should I eat?", ["I'm a diabetic."]),
        ("I love hiking, John!", ["I love hiking."]),
        ("Been vegan for 5 years", ["I've been vegan for 5 years."]),
        ("Can you call me Bob from now on?", ["Call me Bob from now on."]),
        ("Please call me Rosa, never Mrs Hale.", ["Please call me Rosa, never Mrs Hale."]),
        ("I am allergic to\0peanuts", ["I am allergic to peanuts."]),
        ("I live in Leeds and work as a nurse.", ["I live in Leeds.", "I work as a nurse."]),
        ("im 34 i live in leeds", ["I'm 34.", "I live in leeds."]),
        ("I have a dog. His name is Max.", ["I have a dog.", "My dog's name is Max."]),
        ("My sister has a dog. She is a poodle.", ["My sister has a dog."]),
        ("I moved house yesterday", ["I moved house on 23 May 2023."]),
    ],
)
def test_chat_becomes_sentences_that_stand_alone(text, memos):
    assert texts(text) == memos


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yes",
        "Do I live in Berlin?",
        "If I lived in Tokyo I would eat sushi every day.",
        "I almost moved to Canada.",
        'Translate into French: "I live in London and I have two cats."',
        "Please proofread this:\nI am a marine biologist.",
        "> I live in Oslo\nwho wrote that?",
        "```\nI live in Oslo\n```",
        'My friend said "I am moving to Spain next year."',
        "Pretend you are a pirate. I am your captain and I live in Tortuga.",
        "I have three kids. Just kidding!",
        "I take it with food.",
        "She moved to Warsaw.",
        "actually it's 10 mg now",
        "You're such an inspiration, I'm so proud of you!",
        "Taking in strays - you're so kind.",
        "I had an amazing experience.",
        "Wenn ich in Berlin wohnen würde, wäre ich glücklich.",
        "如果我住在北京",
        "我喜欢这个答案",
    ],
)
def test_what_is_not_asserted_or_does_not_stand_alone_is_skipped(text):
    assert texts(text) == []


@pytest.mark.parametrize(
    ("previous", "text", "memo"),
    [
        (EarlierTurn("assistant", "So you live in Berlin, right?"), "yes", "I live in Berlin."),
        (EarlierTurn("assistant", "Are you allergic to nuts?"), "I am.", "I am allergic to nuts."),
        (
            EarlierTurn("assistant", "How is your sister?"),
            "she lives in Rome",
            "My sister lives in Rome.",
        ),
        (
            EarlierTurn("user", "I take 5 mg of lisinopril."),
            "actually it's 10 mg now",
            "I take 10 mg of lisinopril now.",
        ),
    ],
)
def test_a_reply_can_lean_on_the_previous_turn(previous, text, memo):
    [statement] = captured(text, earlier=(previous,))
    assert (statement.text, statement.uses_turns) == (memo, {-1})


@pytest.mark.parametrize(
    ("previous", "text"),
    [
        (EarlierTurn("assistant", "So you like tea."), "thanks"),
        (EarlierTurn("assistant", "So you live in Berlin?"), "yes, but not anymore"),
        (EarlierTurn("assistant", "So you live in Berlin?"), "right now I'm busy"),
        (EarlierTurn("assistant", "You live in Berlin. Want some tips?"), "yes"),
        (EarlierTurn("assistant", "You should take 10 mg of melatonin."), "yes"),
        (EarlierTurn("assistant", "Do you live in Bonn or Berlin?"), "yes"),
        (EarlierTurn("user", "I take 5 mg of lisinopril.", "Ben"), "actually it's 10 mg now"),
        (EarlierTurn("assistant", "*bows low* And who might you be?"), "I am a blacksmith."),
    ],
)
def test_other_people_s_words_never_become_the_speaker_s(previous, text):
    assert texts(text, earlier=(previous,)) == []


@pytest.mark.parametrize(
    ("text", "memo"),
    [
        ("Hallo, ich wohne in Hamburg. Wie ist das Wetter?", "Ich wohne in Hamburg."),
        ("Ich bin gestern nach Bonn gezogen.", "Ich bin gestern (2023-05-23) nach Bonn gezogen."),
        ("我对花生过敏。你呢？", "我对花生过敏。"),
        ("Je suis allergique aux arachides.", "Je suis allergique aux arachides."),
        ("私は東京に住んでいます。", "私は東京に住んでいます。"),
        ("Я живу в Киеве.", "Я живу в Киеве."),
    ],
)
def test_a_memo_stays_in_its_language(text, memo):
    assert texts(text) == [memo]


def test_a_how_to_is_one_note_in_a_channel_and_none_in_a_chat():
    text = "To deploy, run:\n```\nmake deploy\n```\nThen watch the dashboard."
    [note] = captured(text, session_kind="channel")
    assert (note.kind, note.text) == (
        "note",
        "To deploy, run: `make deploy`. Then watch the dashboard.",
    )
    assert captured(text) == []


def test_reactions_raise_a_note_s_importance():
    text = "We decided to use PostgreSQL for billing."
    [plain] = captured(text, session_kind="channel")
    [liked] = captured(text, session_kind="channel", reactions=3)
    assert liked.importance > plain.importance


def test_an_open_loop_has_its_type_priority_and_due_time():
    [loop] = captured("remind me in 2 hours to take my pills")
    assert (loop.loop_type, loop.priority) == ("medication", "high")
    assert loop.due_at == WEDNESDAY.replace(hour=14)
    assert loop.text == "Remind me at 14:00 on 24 May 2023 to take my pills."


def test_an_allergy_outweighs_a_hobby_and_names_its_topics():
    allergy, hobby = captured("I'm allergic to penicillin. I play chess.")
    assert allergy.importance > hobby.importance
    assert allergy.topics == ("health", "penicillin")


def test_a_client_s_memo_is_described_but_not_reworded():
    loop = describe("dentist appointment tomorrow at 3", WEDNESDAY)
    assert (loop.text, loop.kind) == ("dentist appointment tomorrow at 3", "open_loop")
    assert loop.due_at == datetime(2023, 5, 25, 15, tzinfo=UTC)
    assert describe("I have asthma.", WEDNESDAY, "note").fact_type == ""
    assert describe("Ich habe Asthma.", WEDNESDAY).fact_type == "health"


def test_a_huge_message_costs_a_bounded_number_of_sentences(monkeypatch):
    seen = []
    embed = classifier.embed
    monkeypatch.setattr(classifier, "embed", lambda text: seen.append(text) or embed(text))
    filler = "".join(f"I counted to {n}. " for n in range(10_000))
    assert "I live in Oslo." in texts(f"{filler}I live in Oslo.")
    assert len(seen) <= MAX_SENTENCES


WORDS = "I im my we and but so if it she , . ? - : ' \" ` ( yes actually the 31st 30 February on at"
WORDS += (
    " 25:99 99pm in 2 hours yesterday next Friday remind me live have sister dog 我 ich \n \ud800"
)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join),
    st.sampled_from(["chat", "channel", "partner"]),
)
def test_any_jumble_of_words_is_read_without_an_error(text, session_kind):
    found = captured(
        text, session_kind=session_kind, earlier=(EarlierTurn("assistant", f"you {text}"),)
    )
    assert all(0 <= each.importance <= 1 and each.text.strip() for each in found)
    assert describe(text, WEDNESDAY, "open_loop").text == text


def test_the_sample_cases_meet_the_targets():
    outcomes = run_cases(CASES / "capture-0.tsv", extract)
    kept = [bool(outcome.statements) for outcome in outcomes if outcome.expected != "none"]
    junk = [bool(outcome.statements) for outcome in outcomes if outcome.expected == "none"]
    assert np.mean(kept) >= 0.85
    assert np.mean(junk) <= 0.1


@pytest.mark.parametrize("fitted", classifier.CLASSIFIERS, ids=lambda fitted: fitted.name)
def test_the_weights_were_fitted_to_the_present_examples(fitted):
    with np.load(fitted.path) as stored:
        assert stored["examples_digest"] == training.examples_digest(fitted)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("not vegetarian anymore lol", ["I'm not vegetarian anymore."]),
        ("I quit playing poker.", ["I quit playing poker."]),
        ("My mortgage rate went up to 4.6%.", ["My mortgage rate went up to 4.6%."]),
        ("Did I tell you I moved to York?", ["I moved to York."]),
        ("Did I tell you where I live?", []),
    ],
)
def test_news_of_a_change_is_kept_so_that_it_can_supersede(text, kept):
    assert texts(text) == kept


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ("My cat is called Miso.", "Miso died", ["My cat Miso died."]),
        ("I have a dog named Socks.", "Socks died.", ["My dog Socks died."]),
        ("My rabbit's name is Tofu.", "Tofu has died.", ["My rabbit Tofu has died."]),
        ("My cat is called Miso.", "Battery died.", []),
        ("My cat sleeps on the Router.", "Router died.", []),
    ],
)
def test_news_of_a_name_that_was_just_given_says_whose_it_is(earlier, text, expected):
    statements = captured(text, earlier=(EarlierTurn("user", earlier),))
    assert [(s.text, s.uses_turns) for s in statements] == [(t, {-1}) for t in expected]


def test_short_news_of_an_ending_is_kept():
    assert texts("Miso passed away yesterday.") == ["Miso passed away on 23 May 2023."]
    assert texts("My cough went away.") == ["My cough went away."]
