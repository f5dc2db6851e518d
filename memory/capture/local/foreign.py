"""Plain first-person facts in other languages, known by set phrases and kept word for word."""

from datetime import datetime, timedelta

import regex

from memory.capture.attributes import IMPORTANCE
from memory.capture.prose import QUOTATION
from memory.capture.statements import Statement
from memory.capture.words import Phrases, lists
from memory.capture.words import read as read_words
from memory.language import language_of

LANGUAGES = {code: lists(table) for code, table in read_words("languages").items()}
FACT_TYPES = ("health", "family", "hobby", "routine", "other")
DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
LONGEST = 160
CONFIDENCE = 0.6
NOT_ASSERTED = regex.compile(rf"""[?？¿؟:："“„«「{QUOTATION}]""")


def read(sentence: str, at: datetime) -> list[Statement]:
    code = language_of(sentence)
    if code not in LANGUAGES or len(sentence) > LONGEST or NOT_ASSERTED.search(sentence):
        return []
    words = LANGUAGES[code]
    text = sentence.replace("’", "'")
    found = _fact_type(text, words)
    if not found or words["doubts"].find(text):
        return []
    text = _with_dates(_without_greeting(text, words), words, at)
    topics = (found,) if found in ("health", "family") else ()
    return [Statement(text, "fact", found, IMPORTANCE[found], CONFIDENCE, topics)]


def fact_type(text: str) -> str:
    words = LANGUAGES.get(language_of(text))
    return _fact_type(text, words) if words else ""


def _fact_type(text: str, words: dict[str, Phrases]) -> str:
    return next((name for name in FACT_TYPES if name in words and words[name].find(text)), "")


def _without_greeting(text: str, words: dict[str, Phrases]) -> str:
    while (greeting := words["greetings"].opening(text)) and greeting.end() < len(text):
        text = text[greeting.end() :].lstrip(" ,，、!！")
    return text[:1].upper() + text[1:]


def _with_dates(text: str, words: dict[str, Phrases], at: datetime) -> str:
    """The date goes in brackets, since putting it in the word's place would take grammar."""
    for name, days in DAYS.items():
        if name in words and (match := words[name].find(text)):
            day = at.date() + timedelta(days=days)
            text = f"{text[: match.end()]} ({day.isoformat()}){text[match.end() :]}"
    return text
