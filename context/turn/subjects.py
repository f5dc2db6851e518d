"""Tells by its words alone whether a text is on a subject."""

from collections.abc import Iterable

from core.language.folding import fold
from core.language.phrases import Phrases
from core.language.wordlists import read_table
from memory.search.terms import terms

_SUBJECTS = read_table("context", "data/subjects.toml").values()
PAINFUL = Phrases(
    (word for row in _SUBJECTS if row.get("painful") for word in row["words"]), loose=True
)
PERSONAL = Phrases(
    (word for row in _SUBJECTS if row.get("personal") for word in row["words"]), loose=True
)


def names_topic(text: str, topics: Iterable[str]) -> bool:
    """Whether the text has every word of some topic, in any form. "Warm" does not name "war"."""
    present = set(terms(text))
    return any(
        present >= wanted if (wanted := set(terms(topic))) else _has_words(text, topic)
        for topic in topics
    )


def _has_words(text: str, topic: str) -> bool:
    """For a topic made of words too common to index, such as the name Will."""
    return bool(fold(topic).strip("* \t\n")) and Phrases([topic], loose=True).within(text)
