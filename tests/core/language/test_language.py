from concurrent.futures import ThreadPoolExecutor

import pytest

from core.language import language_of, parse, parser, respell


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("im allergic to penicillin", "en"),
        ("Vegan since 2019", "en"),
        ("I live in Rio de Janeiro", "en"),
        ("My sister lives in 北京", "en"),
        ("Ich wohne in Berlin.", "de"),
        ("J'habite à Lyon.", "fr"),
        ("Vivo en Madrid.", "es"),
        ("我在Google工作。", "zh"),
        ("私は東京に住んでいます。", "ja"),
        ("Моя сестра живёт в Киеве", "ru"),
        ("Μένω στην Αθήνα", ""),
    ],
)
def test_a_language_is_told_from_one_short_sentence(text, language):
    assert language_of(text) == language


def test_hasty_spelling_is_restored_but_code_and_addresses_are_not():
    typed = "im sure i dont need `grep -i u` or a.io/u, i.e. Im done"
    assert respell(typed) == "I'm sure I don't need `grep -i u` or a.io/u, i.e. I'm done"


def test_many_threads_can_parse_at_once():
    with ThreadPoolExecutor(8) as pool:
        docs = pool.map(parse, [f"I own {n} cats." for n in range(2, 18)])
    assert {doc[:].root.lemma_ for doc in docs} == {"own"}


def test_only_the_start_of_a_huge_text_is_parsed():
    assert len(parse("word " * 40_000).text) == parser.MAX_CHARACTERS
