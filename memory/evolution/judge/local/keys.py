"""Keys by which a memo is found when an update shares few words with it."""

from collections.abc import Iterator

from ..lexicon import ATTRIBUTES, EXCLUSIVE, FOREIGN, NOUNS, RULES_OUT, VERBS, kinds_of
from ..reading import Fact, read
from ..reading.clauses import OBJECT
from .plain import is_readable, tokens
from .statements import MAX_LENGTH

MAX_KEY_LENGTH = 60
TOO_COMMON = NOUNS["unit"] | VERBS["many"] | VERBS["intending"] | {"person", "use", "favourit"}


def attribute_keys(text: str) -> frozenset[str]:
    if not is_readable(text):
        return FOREIGN["attributes"].intersection(tokens(text))
    # The judge reads no longer text, and the parser is slow on a long run of punctuation.
    facts = read(text[:MAX_LENGTH]).facts
    return frozenset(key[:MAX_KEY_LENGTH] for fact in facts for key in _keys(fact))


def _keys(fact: Fact) -> Iterator[str]:
    owner = "+".join(sorted(fact.owners)) or "self"
    yield from (f"{owner}:{attribute}" for attribute in _attributes(fact))
    topics = fact.subject | fact.in_slot(OBJECT) | fact.names | fact.dropped | {fact.predicate}
    yield from (topics | kinds_of(fact.terms - fact.subject | fact.dropped)) - TOO_COMMON - {""}


def _attributes(fact: Fact) -> Iterator[str]:
    yield from (
        f"@{a.name}" for a in ATTRIBUTES if a.name in fact.attributes or a.nouns & fact.terms
    )
    yield from (min(group) for group in EXCLUSIVE if group & fact.terms)
    for term, excluded in RULES_OUT.items():
        if term in fact.terms or any(terms <= fact.covered for terms in excluded):
            yield f"not {term}"
