"""Tells by its words alone whether a text is on a subject."""

from collections.abc import Iterable

from context.turn.phrases import Phrases, read_data
from memory.search.terms import fold, terms

_SUBJECTS = read_data("subjects").values()
PAINFUL = Phrases(word for row in _SUBJECTS if row.get("painful") for word in row["words"])
PERSONAL = Phrases(word for row in _SUBJECTS if row.get("personal") for word in row["words"])


def names_topic(text: str, topics: Iterable[str]) -> bool:
    """Whether the text has every word of some topic, in any form. "Warm" does not name "war"."""
    present = set(terms(text))
    return any(
        present >= wanted if (wanted := set(terms(topic))) else _has_words(text, topic)
        for topic in topics
    )


def _has_words(text: str, topic: str) -> bool:
    """For a topic made of words too common to index, such as the name Will."""
    return bool(fold(topic).strip("* \t\n")) and Phrases([topic]).within(text)
