import json
from pathlib import Path

import pytest

from core.tokens import count_message_tokens, count_tokens

# The counts were recorded with tiktoken and o200k_base, which is a download.
SAMPLES = json.loads(Path(__file__).with_name("token_counts.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["kind"])
def test_the_count_is_never_below_o200k(sample):
    assert count_tokens(sample["text"]) >= sample["o200k_base"]


def test_english_is_overcounted_by_at_most_30_percent():
    english = [sample for sample in SAMPLES if sample["kind"] == "english"]
    counted = sum(count_tokens(sample["text"]) for sample in english)
    assert counted <= 1.3 * sum(sample["o200k_base"] for sample in english)


def test_nothing_costs_nothing_but_an_empty_message_has_its_wrapping():
    assert count_tokens("") == 0
    assert count_message_tokens("") == 4


def test_a_huge_run_of_spaces_and_a_lone_surrogate_are_counted():
    assert count_tokens(" " * 120_000) > 120_000 / 128
    assert count_tokens("\ud800") >= 1
