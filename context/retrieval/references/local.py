import re
from collections.abc import Iterator

from context.retrieval.references.reference import Reference, ReferenceType
from core.language.kinship import RELATIVES
from core.language.phrases import Phrases
from core.language.sentences import split_sentences
from core.language.wordlists import read_table
from memory.search.terms import terms

CONFIDENCE = {"explicit": 0.9, "implicit": 0.6, "mention": 0.5}
_LISTED = read_table("context", "data/references.toml")
_LISTED["person"]["mention"] += [f"my {word}{ending}" for word in RELATIVES for ending in ("", "s")]
CUES: list[tuple[ReferenceType, str, Phrases]] = [
    (type, manner, Phrases(phrases, loose=True))  # type: ignore[misc]
    for type, manners in _LISTED.items()
    for manner, phrases in manners.items()
]
NAME = re.compile(
    r"\b(?:with|told|tell|asked|ask|called|call|met|saw) (?P<object>[A-Z][a-z]+)\b"
    r"|\b(?P<subject>[A-Z][a-z]+) (?:said|says|told|called|asked|thinks|wants|promised)\b"
)

# A pasted document holds no reference, and the ask comes at its start or end.
EDGE = 1000
# With fewer terms than this a message leans on the one before it.
FEW_TERMS = 4
MAX_REFERENCES = 5


def detect_references(text: str, previous: str = "") -> list[Reference]:
    """The most confident first. `previous` is the last message in the focus window."""
    if len(text) > 2 * EDGE:
        text = f"{text[:EDGE]}\n{text[-EDGE:]}"
    found: dict[tuple[str, str], Reference] = {}
    for sentence in split_sentences(text):
        for type, manner, phrase in _cues_in(sentence):
            query = _query(sentence, text, previous[-EDGE:] if manner == "implicit" else "")
            if (type, manner) != ("person", "implicit") or (previous and query):
                reference = Reference(type, phrase, CONFIDENCE[manner], manner == "explicit", query)
                found.setdefault((type, phrase), reference)
    return sorted(found.values(), key=lambda reference: -reference.confidence)[:MAX_REFERENCES]


def _cues_in(sentence: str) -> Iterator[tuple[ReferenceType, str, str]]:
    for type, manner, phrases in CUES:
        if phrase := phrases.find(sentence):
            yield type, manner, phrase[0]
    for match in NAME.finditer(sentence):
        if terms(name := match["object"] or match["subject"]):
            yield "person", "mention", name


def _query(sentence: str, text: str, previous: str) -> str:
    """One sentence of a long message, or a short message with what it follows."""
    own, whole = len(terms(sentence)), len(terms(text))
    if whole < FEW_TERMS:
        return f"{previous} {text}" if previous else ""
    return sentence if own and whole - own >= FEW_TERMS else ""
