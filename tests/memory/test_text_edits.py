import pytest

from memory.text_edits import TextEdit, tells_more

LVIV = "I live in Lviv. My sister lives in Lviv."


@pytest.mark.parametrize(
    ("before", "after", "statement", "mended"),
    [
        ("i take teh pills", "i take the pills", "I take teh pills.", "I take the pills."),
        (
            "im alergic to nuts",
            "im allergic to nuts lol",
            "I'm alergic to nuts.",
            "I'm allergic to nuts.",
        ),
        ("I am a nurse.", "I am not a nurse.", "I am a nurse.", "I am not a nurse."),
        ("I really hate figs.", "I hate figs.", "I really hate figs.", "I hate figs."),
        (LVIV, "I live in Lviv. My sister lives in Kyiv.", "I live in Lviv.", "I live in Lviv."),
        ("Я живу в Мосвке.", "Я живу в Москве.", "Я живу в Мосвке.", "Я живу в Москве."),
        ("I have lupus. Hi.", "Hi.", "I have lupus.", None),
        ("I have lupus.", "What a lovely day.", "I have lupus.", None),
        ("dogs are my life", "cats are my life", "I love my dog.", None),
    ],
)
def test_a_statement_follows_an_edit_of_its_message(before, after, statement, mended):
    assert TextEdit(before, after).apply(statement, typos_only=False) == mended


def test_another_figure_or_word_is_no_typo():
    for after in ("I take 50 mg daily.", "I take 5 mg nightly."):
        assert (
            TextEdit("I take 5 mg daily.", after).apply("I take 5 mg daily.", typos_only=True)
            is None
        )


def test_a_text_tells_more_only_by_a_new_word():
    assert not tells_more("I take 50 mg of warfarin.", "I take 5 mg of warferin daily.")
    assert tells_more("I take 5 mg of warfarin for clots.", "I take 5 mg of warfarin.")
