"""Fill in a pronoun or a bare name when the clause before leaves no doubt about what it means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core.language import parse_grammar
from core.language.kinship import RELATIVES
from memory.capture.local.dangling import dangling
from memory.capture.local.syntax import NOUNS, is_companion, is_time, owner_of, subject_of
from memory.capture.words import CUES, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Token

CONTRACTIONS = {"'s": "is", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
OWNERS = {"i": "my", "we": "our"}


def resolved(text: str, earlier: str) -> str:
    """After "I have a sister", turn "She is a vet" into "My sister is a vet"."""
    if not earlier:
        return text
    if opens_with_news(text) and (bearer := _bearer(text.split()[0], earlier)):
        return f"{bearer.capitalize()} {text}"
    if not GRAMMAR["third_person"].find(text):
        return text
    if not (loose := dangling(parse_grammar(text))):
        return text
    candidates = [noun for noun in parse_grammar(earlier) if _could_mean(loose[0], noun)]
    name = _name(candidates[0]) if len(candidates) == 1 else ""
    return _replaced(loose[0], name) if name else text


def opens_with_news(text: str) -> bool:
    """True of "Miso died", where the first word may be a name or a thing."""
    return bool(CUES["milestone"].find(text)) and not GRAMMAR["speaker"].opening(text)


def _bearer(name: str, earlier: str) -> str:
    """After "My cat is called Miso", Miso is "my cat"."""
    if name not in earlier[1:]:
        return ""
    doc = parse_grammar(earlier)
    bearers = [noun for noun in doc if noun.tag_ == "NN" and is_companion(noun.lemma_)]
    if len(bearers) != 1:
        return ""
    noun = bearers[0]
    rest = (token.text for token in doc[noun.i + 1 :] if token.text not in GRAMMAR["naming"])
    owner = owner_of(noun) or _acquirer(noun)
    return f"{owner} {noun.text}" if next(rest, "") == name and owner in OWNERS.values() else ""


def _could_mean(pronoun: Token, noun: Token) -> bool:
    if noun.pos_ not in NOUNS or noun.dep_ not in (
        "nsubj",
        "nsubjpass",
        "dobj",
        "pobj",
        "poss",
        "conj",
    ):
        return False
    word = pronoun.lower_
    if word in GRAMMAR["plural"]:
        return noun.tag_ == "NNS" and pronoun.dep_ != "dobj"
    if word in GRAMMAR["personal"]:
        other_sex = "female" if word in ("he", "him", "his") else "male"
        relative = RELATIVES.get(noun.lemma_.lower())
        is_someone = is_companion(noun.lemma_) or (noun.pos_ == "PROPN" and noun.dep_ == "nsubj")
        return is_someone and noun.tag_ != "NNS" and not (relative and relative.sex == other_sex)
    # "It" can mean anything, unless it is being given a name, a number or a date.
    is_valued = any(
        t.text[0].isdigit() or t.lower_ in ("called", "named") for t in pronoun.doc[1:5]
    )
    is_dated = GRAMMAR["scheduling"].opening(pronoun.doc.text)
    return word == "it" and pronoun.i == 0 and bool(is_valued or is_dated) and not is_time(noun)


def _name(noun: Token) -> str:
    """How the speaker would refer to it afresh, or "" if it is not theirs."""
    if noun.tag_ == "NNS" and not is_companion(noun.lemma_):
        return ""
    before = [t.text for t in noun.lefts if t.dep_ == "compound" or t.lower_ in GRAMMAR["ranks"]]
    after = [t.text for t in noun.rights if t.dep_ == "appos" and t.pos_ == "PROPN"]
    phrase = " ".join([*before, noun.text, *after])
    owner = owner_of(noun) or _acquirer(noun)
    if owner in OWNERS.values():
        return f"{owner} {phrase}"
    return phrase if noun.pos_ == "PROPN" and noun.dep_ == "nsubj" and not owner else ""


def _acquirer(noun: Token) -> str:
    """The "my" that "I have a dog" implies."""
    subject = subject_of(noun.head)
    is_owned = noun.dep_ == "dobj" and noun.head.lemma_ in ("have", "get", "adopt")
    is_denied = any(t.dep_ == "neg" or t.lower_ == "no" for t in noun.head.subtree)
    return OWNERS.get(subject.lower_, "") if subject and is_owned and not is_denied else ""


def _replaced(pronoun: Token, name: str) -> str:
    text = pronoun.doc.text
    rest = text[pronoun.idx + len(pronoun) :]
    if pronoun.tag_ == "PRP$":
        name += "'" if name.endswith("s") else "'s"
    elif rest.startswith("'") and (verb := pronoun.nbor()).lower_ in CONTRACTIONS:
        is_has = verb.lower_ == "'s" and verb.dep_ == "aux" and verb.head.tag_ in ("VBN", "VBD")
        rest = f" {'has' if is_has else CONTRACTIONS[verb.lower_]}{rest[len(verb) :]}"
    text = text[: pronoun.idx] + name + rest
    return text[0].upper() + text[1:]
