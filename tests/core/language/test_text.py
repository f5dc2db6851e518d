import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.language.emotions import is_sad
from core.language.folding import fold, normalize
from core.language.phrases import Phrases
from core.language.sentences import sentence_pieces, split_sentences


@given(st.text(max_size=30), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_ordinary_text_is_normalised_as_unicode_says(text, form):
    assert normalize(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0301\uff9e"])
def test_a_pile_of_marks_is_sorted_in_short_pieces_and_none_is_lost(marks, monkeypatch):
    lengths, whole = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or whole(form, text)
    )
    text = "q" + marks * 1_000

    assert len(normalize("NFKD", text)) == len(text)
    assert fold(text).startswith("q")
    assert max(lengths) <= 31


def test_ligatures_are_spelt_out_unless_that_would_swell_the_text():
    assert len(fold("ﷺ")) == 18
    assert fold("ﷺ" * 1_000) == "ﷺ" * 1_000


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("I saw Dr. Patel.  He was kind!", ["I saw Dr. Patel.", "He was kind!"]),
        ('She said "no." Then left', ['She said "no."', "Then left"]),
        ("at 5 p.m.\nBring ID", ["at 5 p.m.", "Bring ID"]),
        ("Use v1.2 in the U.K. office", ["Use v1.2 in the U.K. office"]),
        ("我住在北京。你呢？", ["我住在北京。", "你呢？"]),
    ],
)
def test_sentences_end_where_a_reader_would_stop(text, sentences):
    assert split_sentences(text) == sentences


@given(st.text('Dr.!。 \n\t"a'))
def test_the_pieces_of_a_text_join_up_to_it(text):
    assert "".join(sentence_pieces(text)) == text


def test_loose_phrases_ignore_width_accents_and_punctuation():
    listed = ["can't cope", "café*", "自杀", "take…out"]
    for text in ("I ＣＡＮＴ, cope", "two cafes", "想自杀了", "take that out"):
        assert Phrases(listed, loose=True).within(text)
    assert not Phrases(listed).within("I cant, cope")
    assert not Phrases(listed, loose=True).within("scant cope")


@pytest.mark.parametrize("label", ["bereaved", "Miserable", "lonely", "depression"])
def test_every_name_of_a_sad_emotion_is_sad(label):
    assert is_sad(label)
    assert not is_sad("anxious")
