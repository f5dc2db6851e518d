"""Stems, and the words that are too common to tell texts apart.

Stored search terms are made with the stems and stop words, so a change to those needs the index
rebuilt.
"""

from functools import lru_cache

from Stemmer import Stemmer

from core.language.wordlists import SHARED, read_rows, read_words

STOP_WORDS = read_words(SHARED, "data/stop_words.txt")
VAGUE_NOUNS = read_words(SHARED, "data/vague_nouns.txt")
#: "went" is a form of "go", which no stemmer can tell.
BASE_FORMS = {
    form: base for base, *forms in read_rows(SHARED, "data/irregular_forms.txt") for form in forms
}


@lru_cache(maxsize=20_000)
def stem(word: str, language: str = "english") -> str:
    """The Snowball stem of a word in lower case."""
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer(language, 0).stemWord(word))
