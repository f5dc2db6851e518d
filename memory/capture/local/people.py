"""The people and animals that a sentence mentions, as the speaker would refer to them afresh."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from core.language.kinship import RELATIVES
from memory.capture.local.syntax import NOUNS, SUBJECTS, is_companion, is_time, subject_of
from memory.capture.words import GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

OWNERS = {"i": "my", "we": "our"}


@dataclass(frozen=True)
class Someone:
    relation: str = ""
    """"my little brother", or "" if they are not the speaker's."""
    name: str = ""
    sex: str = "either"
    is_plural: bool = False

    def __str__(self) -> str:
        return f"{self.relation} {self.name}".strip()


def people_in(doc: Doc) -> list[Someone]:
    nouns = [token for token in doc if _is_someone(token)]
    people = [_known_by(noun) for noun in nouns]
    taken = " ".join(person.name for person in people).split()
    names = [token.text for token in doc if _is_lone_name(token) and token.text not in taken]
    return [*people, *(Someone(name=name) for name in names)]


def possession(noun: Token) -> str:
    """The "my dog" of "my dog" or "I have a dog"; "" if it is not the speaker's."""
    before = reversed(noun.doc[: noun.i])
    words = [token.text for token in takewhile(_qualifies, before)][::-1]
    start = noun.i - len(words)
    owner = noun.doc[start - 1].lower_ if start else ""
    owner = owner if owner in OWNERS.values() else _acquirer(noun)
    return " ".join([owner, *words, noun.text]) if owner else ""


def _is_someone(token: Token) -> bool:
    """False of the dog in "my dog food"."""
    is_person = is_companion(token.lemma_) or token.lemma_ in GRAMMAR["strangers"]
    following = token.doc[token.i + 1 : token.i + 2]
    qualifies = token.dep_ == "compound" and any(t.pos_ == "NOUN" for t in following)
    is_noun = token.pos_ in NOUNS or (token.i > 0 and token.nbor(-1).tag_ == "PRP$")
    return is_person and is_noun and not qualifies


def _known_by(noun: Token) -> Someone:
    relative = RELATIVES.get(noun.lemma_.lower())
    is_plural = noun.tag_ == "NNS"
    name = "" if is_plural else _name_after(noun)
    return Someone(possession(noun), name, relative.sex if relative else "either", is_plural)


def _name_after(noun: Token) -> str:
    rest = list(noun.doc[noun.i + 1 : noun.i + 8])
    naming = list(takewhile(lambda token: token.text in GRAMMAR["naming"], rest))
    links = {token.lower_ for token in naming}
    is_called = bool(links & {"called", "named", "name"})
    if "'s" in links and not is_called:
        return ""
    rest = rest[len(naming) :]
    name = list(takewhile(_is_name, rest)) or (rest[:1] if is_called else [])
    return " ".join(token.text for token in name if token.is_alpha)


def _is_name(token: Token) -> bool:
    is_proper = token.pos_ == "PROPN" or (token.is_title and token.text != "I")
    return is_proper and token.is_alpha and not is_time(token) and not is_companion(token.lemma_)


def _is_lone_name(token: Token) -> bool:
    """Elsewhere in a sentence, a proper noun is as often a place or a firm."""
    is_asked_after = token.i > 0 and token.nbor(-1).lemma_ == "be" and token.doc[0].lower_ == "how"
    is_central = token.dep_ in SUBJECTS or is_asked_after or token.head.lemma_ == "meet"
    return token.pos_ == "PROPN" and _is_name(token) and is_central


def _qualifies(token: Token) -> bool:
    is_compound = token.dep_ == "compound" and token.pos_ in NOUNS
    return is_compound or token.lower_ in GRAMMAR["ranks"]


def _acquirer(noun: Token) -> str:
    subject = subject_of(noun.head)
    is_owned = noun.dep_ == "dobj" and noun.head.lemma_ in ("have", "get", "adopt", "buy")
    is_denied = any(t.dep_ == "neg" or t.lower_ == "no" for t in noun.head.subtree)
    return OWNERS.get(subject.lower_, "") if subject and is_owned and not is_denied else ""
