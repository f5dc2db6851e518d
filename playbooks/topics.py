"""A topic is the same in the singular and the plural, since memos store "peanut" for "peanuts"."""

from collections.abc import Iterable
from functools import lru_cache

from core.language.words import BASE_FORMS, stem

ENDINGS = (("ies", "y"), ("es", ""), ("s", ""))


def spellings(topics: Iterable[str]) -> set[str]:
    return {form for topic in topics for form in _forms(topic)}


@lru_cache(maxsize=4096)
def _forms(topic: str) -> frozenset[str]:
    start, space, word = topic.rpartition(" ")
    singulars = [word.removesuffix(end) + new for end, new in ENDINGS if word.endswith(end)]
    plurals = [word.removesuffix(end) + new for new, end in ENDINGS if word.endswith(end)]
    # The stemmer knows that "news" is no plural of "new", nor "wares" of "war".
    forms = [form for form in (*singulars, *plurals) if stem(form) == stem(word)]
    return frozenset(start + space + form for form in (word, BASE_FORMS.get(word, word), *forms))
