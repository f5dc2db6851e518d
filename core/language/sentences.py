"""Where sentences end, in any script and without a parser."""

from collections.abc import Iterator

import regex

from core.language.wordlists import SHARED, read_words

ABBREVIATIONS = read_words(SHARED, "data/abbreviations.txt")
SENTENCE_END = regex.compile(r"[.!?…।؟][\"”')]?[^\S\n]+\n?|[。！？]\n?|\n")
INITIALS = regex.compile(r"(?:\p{Lu}\.){2,}")
# Past this length a full stop ends the sentence whatever word it follows.
LONGEST_SENTENCE = 600


def split_sentences(text: str) -> list[str]:
    """Each sentence or line, with its white space tidied."""
    return [tidy for piece in sentence_pieces(text) if (tidy := " ".join(piece.split()))]


def sentence_pieces(text: str) -> Iterator[str]:
    """The sentences as they stand, so that joining them gives the text back."""
    start = 0
    for end in SENTENCE_END.finditer(text):
        piece = text[start : end.end()]
        if not _ends_in_abbreviation(piece):
            yield piece
            start = end.end()
    if start < len(text):
        yield text[start:]


def _ends_in_abbreviation(piece: str) -> bool:
    if piece.endswith("\n") or len(piece) > LONGEST_SENTENCE:
        return False
    word = piece.rsplit(maxsplit=1)[-1]
    return word[-1] == "." and (
        word[:-1].lower() in ABBREVIATIONS or bool(INITIALS.fullmatch(word))
    )
