import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.search.chunks import CHUNK_BYTES, chunks
from memory.search.terms import MAX_TERM_LENGTH, term_weights, terms


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("She was running", "runs"),
        ("I bought shoes", "buy"),
        ("My mum's garden", "mother"),
        ("Café in Zürich", "cafe zurich"),
        ("Straße in Łódź", "strasse lodz"),
        ("Моя сестра живёт во Львове", "сестры"),
        ("我姐姐住在北京", "北京"),
        ("我养了一只猫", "猫"),
        ("東京でラーメンを食べました", "ラーメン"),
        ("ﾗｰﾒﾝ", "ラーメン"),
        ("서울에서 살아요", "서울"),
        ("ฉันชอบกินมะม่วง", "มะม่วง"),
        ("मेरी बहन दिल्ली में रहती है", "दिल्ली"),
        ("部署失败了ERR_4012请重试", "err_4012"),
        ("It failed with ERR_4012.", "4012"),
        ("Write to ana@example.org", "ana@example.org"),
        ("I write C++", "c++"),
        ("great 🎉", "🎉"),
    ],
)
def test_a_query_finds_its_words_in_any_script(text, query):
    assert terms(query)
    assert set(terms(query)) <= set(terms(text))


def test_an_identifier_is_a_term_of_its_own():
    assert set(terms("ERR_4012")) - set(terms("ERR_4013 took 4012 ms")) == {"err_4012"}


def test_marks_that_make_another_word_are_kept():
    assert terms("パン") != terms("ハン")


def test_words_that_say_nothing_are_dropped():
    assert terms("What didn’t they do about it? I can't, and we won't.") == []


def test_repeating_a_word_adds_less_each_time():
    once, twice, thrice = (term_weights(["a"] * n + ["b"] * (9 - n))["a"] for n in (1, 2, 3))
    assert twice - once > thrice - twice > 0


@given(st.text(max_size=300))
def test_any_text_gives_terms_that_fit_the_index(text):
    assert all(0 < len(term) <= MAX_TERM_LENGTH for term in terms(text))


@given(
    st.lists(st.sampled_from(["Ends. ", "word ", "字", "x" * 300, "\n", "😀" * 90]), max_size=80)
)
def test_chunks_fit_the_embedder_and_leave_nothing_out(pieces):
    text = "".join(f"{piece}" for piece in pieces) + "last"
    parts = chunks(text)
    assert all(len(part.encode()) <= CHUNK_BYTES for part in parts)
    kept = iter("".join(parts))
    assert all(character in kept for character in "".join(text.split()))
