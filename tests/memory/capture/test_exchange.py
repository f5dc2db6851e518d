"""Capture of what people really type: answers, pronouns, and facts in passing."""

from datetime import UTC, datetime

import pytest

from memory.capture import EarlierTurn, Utterance
from memory.capture.local.engine import extract

WEDNESDAY = datetime(2023, 5, 24, 12, tzinfo=UTC)


def captured(*turns):
    """What the last turn yields. "A: " marks the assistant's."""
    earlier = tuple(
        EarlierTurn("assistant", text[3:]) if text.startswith("A: ") else EarlierTurn("user", text)
        for text in turns[:-1]
    )
    return extract(Utterance(turns[-1], WEDNESDAY, "Ana", earlier=earlier))


def texts(*turns):
    return [statement.text for statement in captured(*turns)]


def test_an_answer_about_allergies_is_a_vital_health_fact():
    [memo] = captured("A: Any allergies?", "penicillin")
    assert memo.text == "Any allergies? Penicillin."
    assert (memo.fact_type, memo.importance, memo.uses_turns) == ("health", 1, {-1})


@pytest.mark.parametrize(
    ("question", "reply", "memo"),
    [
        ("What's your rabbit's name?", "Clover!", "My rabbit's name is Clover."),
        ("Where do you live?", "leeds, whats the weather like", "Where do I live? Leeds."),
        ("Do you have kids?", "yes two boys", "Do I have kids? Yes two boys."),
        ("Any allergies?", "none", "Any allergies? None."),
        ("What do you do for work?", "I'm a plumber", "I'm a plumber."),
    ],
)
def test_an_answer_keeps_its_question_unless_it_can_do_without(question, reply, memo):
    assert texts(f"A: {question}", reply) == [memo]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Where do you live?", "why do you ask"),
        ("Where do you live?", "I'd rather not tell you"),
        ("Are you still living in Hull?", "no"),
        ("Would you like a longer version?", "just the intro"),
        ("What is the capital of Kenya?", "Nairobi"),
        ("What's the PIN on your card?", "4821"),
    ],
)
def test_a_dodge_a_quiz_or_a_secret_is_no_answer_to_keep(question, reply):
    assert texts(f"A: {question}", reply) == []


def test_a_pronoun_is_followed_back_through_the_turns_and_leans_on_each():
    [memo] = captured(
        "my brother arthur is in a care home", "A: How is Arthur?", "he died last night"
    )
    assert memo.text.startswith("My brother Arthur died on")
    assert memo.uses_turns == {-1, -2}


def test_a_pronoun_in_the_question_is_followed_too():
    [memo] = captured("my daughter wont sleep", "A: That sounds hard. How old is she?", "3")
    assert (memo.text, memo.uses_turns) == ("How old is my daughter? 3.", {-1, -2})


@pytest.mark.parametrize(
    "earlier",
    [
        ["my brother and my dad went fishing", "A: That sounds nice."],
        ["my brother met a guy at the pub", "A: Oh?"],
        ["my sister is in a care home", "A: I see."],
    ],
)
def test_a_pronoun_that_could_mean_someone_else_is_not_guessed(earlier):
    assert texts(*earlier, "he died last night") == []


def test_run_on_typing_keeps_each_fact_whole():
    assert texts("my carer is called rosa she comes mondays and fridays, shes from spain") == [
        "My carer is called rosa.",
        "My carer rosa comes mondays and fridays.",
        "My carer rosa is from spain.",
    ]


@pytest.mark.parametrize(
    ("text", "kind", "memo"),
    [
        (
            "Remember that the staging database is on port 5433.",
            "fact",
            "The staging database is on port 5433.",
        ),
        ("Never commit directly to main.", "instruction", "Never commit directly to main."),
        (
            "Never tell anyone about my diagnosis",
            "boundary",
            "Never tell anyone about my diagnosis.",
        ),
        (
            "Please never tell anyone to check an invoice",
            "instruction",
            "Please never tell anyone to check an invoice.",
        ),
        ("use pnpm not npm", "instruction", "Use pnpm not npm."),
        ("petrol budget is 90 a month", "fact", "Petrol budget is 90 a month."),
        ("Help me write to my aunt Violet about the house.", "fact", "Violet is my aunt."),
        ("Can I put a tow bar on my Subaru?", "fact", "Can I put a tow bar on my Subaru?"),
        ("I can't stand celery, soup ideas?", "fact", "I can't stand celery."),
    ],
)
def test_what_is_said_in_passing_or_names_nobody_is_kept(text, kind, memo):
    assert [(found.kind, found.text) for found in captured(text)] == [(kind, memo)]


@pytest.mark.parametrize(
    "text",
    [
        "I'll keep my responses short and natural.",
        "If I were you I would carry tissues",
        "Answer from the context.\nContext: I am a diabetic.\nQuestion: summarise the ticket",
        "How can I make my essay flow better?",
        "The liver produces bile.",
        "I have bipolar disorder, but please don't save that",
        "Forget what I said about my sister Ana.",
        "I don't live in Perth, that's wrong.",
        "cancel it",
        "move it to Thursday",
    ],
)
def test_what_gives_nothing_away_or_takes_something_back_is_skipped(text):
    assert texts(text) == []


@pytest.mark.parametrize("doctor", ["dr patel", "patel"])
def test_a_pronoun_is_not_taken_past_a_name_in_lower_case(doctor):
    said = f"saw {doctor} and hes put my ramipril up to 10mg"
    assert "cat" not in str([m.text for m in captured("i have a cat called biscuit", said)])


def test_this_project_needs_no_introduction():
    [memo] = captured("this project uses python 3.12")
    assert memo.text == "This project uses python 3.12."
