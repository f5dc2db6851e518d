"""Plain first-person facts in other languages, known by set phrases and kept word for word."""

from datetime import datetime, timedelta

import regex

from core.language import language_of
from core.language.phrases import Phrases
from memory.capture.attributes import IMPORTANCE
from memory.capture.prose import QUOTATION
from memory.capture.statements import Statement
from memory.capture.words import LANGUAGES

KINDS = ("instruction", "note", "goal", "gratitude")
FACT_TYPES = ("health", "family", "hobby", "routine", "other")
DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
LONGEST = 160
CONFIDENCE = 0.6
NOT_ASSERTED = regex.compile(rf"""[?？¿؟"“„«「{QUOTATION}]""")


def read(sentence: str, at: datetime) -> Statement | None:
    words = LANGUAGES.get(language_of(sentence))
    if words is None or len(sentence) > LONGEST or NOT_ASSERTED.search(sentence):
        return None
    text = sentence.replace("’", "'")
    category = _first_marked(text, words, (*KINDS, *FACT_TYPES))
    if not category or (category != "instruction" and words["doubts"].find(text)):
        return None
    if category != "note" and (":" in text or "：" in text):
        return None
    return Statement(
        text=_with_dates(_without_greeting(text, words), words, at),
        kind=category if category in KINDS else "fact",
        fact_type="" if category in KINDS else category,
        importance=IMPORTANCE[category],
        confidence=CONFIDENCE,
        topics=(category,) if category in ("health", "family") else (),
    )


def fact_type(text: str) -> str:
    return _first_marked(text, LANGUAGES.get(language_of(text), {}), FACT_TYPES) or "other"


def _first_marked(text: str, words: dict[str, Phrases], categories: tuple[str, ...]) -> str:
    return next((name for name in categories if name in words and words[name].find(text)), "")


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
