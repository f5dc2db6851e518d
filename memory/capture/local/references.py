"""Pronouns: fill in those whose meaning is certain, and notice those left dangling."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.syntax import NOUNS, is_companion, owner_of, verb_of
from memory.capture.words import GRAMMAR
from memory.language import parse

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token



def resolved(text: str, earlier: str) -> str:
    """After "I have a sister", turn "She is a vet" into "My sister is a vet"."""
    pronoun = next((token for token in parse(text) if _dangles(token)), None)
    if pronoun is None or not earlier:
        return text
    candidates = [noun for noun in parse(earlier) if _could_mean(pronoun, noun)]
    if len(candidates) != 1 or not (name := _name(candidates[0])):
        return text
    rest = text[pronoun.idx + len(pronoun) :]
    if pronoun.tag_ == "PRP$":
        name += "'" if name.endswith("s") else "'s"
    elif rest.startswith("'"):
        verb = pronoun.nbor()
        is_perfect = verb.dep_ == "aux" and verb.head.tag_ in ("VBN", "VBD")
        spelt = {"'s": "has" if is_perfect else "is", "'re": "are", "'ve": "have", "'ll": "will"}
        rest = f" {spelt.get(verb.lower_, 'would')}{rest[len(verb) :]}"
    text = text[: pronoun.idx] + name + rest
    return text[0].upper() + text[1:]


def dangling(doc: Doc) -> list[Token]:
    """The words that point at something outside this sentence."""
    return [token for token in doc if _dangles(token)]


def _dangles(token: Token) -> bool:
    word, nouns = token.lower_, [t for t in token.doc[: token.i] if t.pos_ in NOUNS]
    if word in ("it", "them", "him"):
        # Within one clause, grammar would have called for "itself" or "himself".
        nouns = [noun for noun in nouns if verb_of(noun) != verb_of(token) or token.head.lower_ in ("with", "in", "on")]
    if word in GRAMMAR["personal"]:
        return not any(noun.pos_ == "PROPN" or is_companion(noun.lemma_) for noun in nouns)
    if word in GRAMMAR["plural"]:
        is_named = "/" in token.doc.text
        return not is_named and not any(n.tag_ in ("NNS", "NNPS") or n.conjuncts for n in nouns)
    if word in ("it", "its"):
        things = [
            n for n in nouns if n.lemma_ not in GRAMMAR["times"] and not is_companion(n.lemma_)
        ]
        return not things and not _is_placeholder(token) and token.text != "IT"
    if word in GRAMMAR["pointing"]:
        is_time = (
            token.head.lemma_ in GRAMMAR["times"]
            or token.doc[token.i + 1 : token.i + 2].text in GRAMMAR["times"]
        )
        return (
            token.tag_ == "DT"
            and token.dep_ not in ("mark", "advmod")
            and not (is_time and word != "that")
        )
    if word in ("there", "here"):
        return token.dep_ != "expl" and not any(noun.pos_ == "PROPN" for noun in nouns)
    stands_alone = token.dep_ != "nummod" or token.head.lemma_ in GRAMMAR["times"] and token.nbor() != token.head
    is_hour_or_part = token.head.pos_ == "ADP" or any(t.lower_ == "of" for t in token.rights)
    return word in ("one", "ones") and stands_alone and not is_hour_or_part and not nouns


def _is_placeholder(it: Token) -> bool:
    """True of the "it" in "it matters to me that we talk" and "I hate it when you shout"."""
    later = [t for t in it.head.subtree if t.i > it.i]
    if it.dep_ == "dobj":
        return bool(later) and later[0].lower_ in ("when", "if")
    is_judgement = any(t.dep_ in ("acomp", "prep") for t in it.head.rights) or it.head.lemma_ in ("mean", "help", "hurt")
    clause = next((t for t in later if t.dep_ in ("mark", "aux", "advmod") and t.lower_ in ("that", "to", "if", "when")), None)
    return is_judgement and clause is not None and it.head.lemma_ in GRAMMAR["impersonal_verbs"]


def _could_mean(pronoun: Token, noun: Token) -> bool:
    word = pronoun.lower_
    if noun.pos_ not in NOUNS or noun.dep_ in ("compound", "appos", "oprd", "npadvmod"):
        return False
    if word in GRAMMAR["plural"]:
        return noun.tag_ == "NNS" and pronoun.dep_ != "dobj"
    if word in GRAMMAR["personal"]:
        other_sex = GRAMMAR["female" if word in ("he", "him", "his") else "male"]
        is_named_person = noun.ent_type_ == "PERSON" and noun.dep_ in ("nsubj", "pobj", "dobj") and noun.head.pos_ != "INTJ"
        is_someone = (is_companion(noun.lemma_) and noun.dep_ != "attr") or is_named_person
        return is_someone and noun.tag_ != "NNS" and noun.lemma_ not in other_sex
    # "It" can mean anything, unless it is given a name or a number.
    is_valued = any(t.like_num or t.lower_ in ("called", "named") for t in pronoun.doc)
    return word == "it" and pronoun.i == 0 and is_valued and noun.lemma_ not in GRAMMAR["times"]


def _name(noun: Token) -> str:
    """How the speaker would refer to it afresh, or "" if it is not theirs."""
    if noun.tag_ == "NNS" and not is_companion(noun.lemma_):
        return ""
    owner = owner_of(noun)
    words = [t.text for t in noun.lefts if t.dep_ == "compound" or t.lower_ in GRAMMAR["ranks"]]
    names = [t.text for t in noun.rights if t.dep_ == "appos" and t.pos_ == "PROPN"]
    phrase = " ".join([*words, noun.text, *names])
    is_owned = noun.dep_ == "dobj" and noun.head.lemma_ in ("have", "get", "adopt")
    subjects = [child.lower_ for child in noun.head.lefts if child.dep_ == "nsubj"]
    if is_owned and not owner:
        owner = {"i": "my", "we": "our"}.get("".join(subjects), "")
    if owner in ("my", "our"):
        return f"{owner} {phrase}"
    if (
        noun.pos_ != "PROPN"
        or owner
        or (noun.ent_type_ != "PERSON" and not is_companion(noun.text))
    ):
        return ""
    return phrase
