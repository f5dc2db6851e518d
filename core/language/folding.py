"""Unicode normalisation that takes linear time, and the folding that matching is done on."""

import unicodedata
from typing import Literal

import regex

# Half-width voicing marks are letters that decompose into combining marks.
_MARK = r"[\p{M}\uff9e\uff9f]"
# Unicode's stream-safe format (UAX 15) holds that no real text has over 30 marks in a row.
PILE_OF_MARKS = regex.compile(rf"{_MARK}{{30}}\K(?={_MARK})")
# In other scripts a combining mark is part of the letter, and dropping it makes another word.
ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+|\ufe0f")
PLAIN_LETTERS = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"})

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
CANONICAL: dict[Form, Form] = {"NFKC": "NFC", "NFKD": "NFD"}
MOST_GROWTH, SPARE_LETTERS = 3, 200


def normalize(form: Form, text: str) -> str:
    """Use this in place of `unicodedata.normalize`.

    That sorts a run of combining marks in quadratic time, holding the interpreter's lock, so one
    long run would stop the whole process. Here it is sorted a piece at a time, and nothing is lost.
    """
    if text.isascii():
        return text
    done = "".join(unicodedata.normalize(form, piece) for piece in PILE_OF_MARKS.split(text))
    # One ligature can stand for 18 letters. A text that is mostly those keeps them as they are.
    if form in CANONICAL and len(done) > MOST_GROWTH * len(text) + SPARE_LETTERS:
        return normalize(CANONICAL[form], text)
    return done


def fold(text: str) -> str:
    """Drop the differences of case, width and accent that people ignore when they type."""
    if text.isascii():
        return text.lower()
    plain = ACCENT.sub("", normalize("NFKD", text).casefold())
    return normalize("NFC", plain).translate(PLAIN_LETTERS)
