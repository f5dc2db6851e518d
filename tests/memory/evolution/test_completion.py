import pytest

from memory.evolution.changes.findings import Outcome, outcome_of
from memory.inference import effects
from memory.inference.passages import Passage

ITEMS = {
    "marathon": "I want to run a marathon.",
    "card": "My goal for this year is to pay off the credit card.",
    "cardiology": "I have a cardiology appointment on 31 December 2026 at 10.",
    "plumber": "Remind me to call the plumber.",
    "weight": "I want to lose 10 kg.",
    "walks": "I want to go for a walk three times a week.",
    "spanish": "I want to learn Spanish.",
}


def closed_by(text):
    found = {name: outcome_of(effects(Passage(text), item), "goal") for name, item in ITEMS.items()}
    return [name for name, (outcome, _) in found.items() if outcome is Outcome.CLOSE]


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("I finally finished my first marathon yesterday.", "marathon"),
        ("I no longer want to run a marathon.", "marathon"),
        ("I paid off the credit card!", "card"),
        ("I went to my cardiology appointment.", "cardiology"),
        ("The cardiology appointment was cancelled.", "cardiology"),
        ("I called the plumber.", "plumber"),
        ("I've lost 10 kg!", "weight"),
    ],
)
def test_a_report_closes_its_item_and_no_other(text, item):
    assert closed_by(text) == [item]


@pytest.mark.parametrize(
    "text",
    [
        "I started training for the marathon.",
        "My sister ran a marathon.",
        "I haven't run the marathon yet.",
        "Did I run a marathon?",
        "I paid with the credit card.",
        "I missed my cardiology appointment.",
        "I went to my dentist appointment.",
        "The plumber called.",
        "I forgot to call the plumber.",
        "I lost 2 kg.",
        "I went for a walk today.",
        "I studied Spanish today.",
    ],
)
def test_progress_and_mere_mentions_close_nothing(text):
    assert closed_by(text) == []
