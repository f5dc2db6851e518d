"""Find the words that point at something outside their sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.syntax import NOUNS, is_companion, is_time, verb_of
from memory.capture.words import GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def dangling(doc: Doc) -> list[Token]:
    return [token for token in doc if _dangles(token)]


def _dangles(token: Token) -> bool:
    word = token.lower_
    if word in GRAMMAR["personal"]:
        return not any(n.pos_ == "PROPN" or is_companion(n.lemma_) for n in _antecedents(token))
    if word in GRAMMAR["plural"]:
        is_a_choice_of_pronouns = "/" in token.doc.text
        plurals = [n for n in _antecedents(token) if n.tag_.endswith("S") or n.conjuncts]
        return not plurals and not is_a_choice_of_pronouns
    if word in ("it", "its") and token.text != "IT":
        things = [n for n in _antecedents(token) if not is_companion(n.lemma_)]
        return not things and not _is_placeholder(token)
    if word in ("mine", "ours") and token.i == 0:
        return True
    if word in ("this", "that", "these", "those"):
        return _points(token)
    if word == "there":
        return token.dep_ != "expl" and not any(n.pos_ == "PROPN" for n in _antecedents(token))
    return word in ("one", "ones") and _stands_for_a_noun(token) and not _antecedents(token)


def _antecedents(pronoun: Token) -> list[Token]:
    nouns = [t for t in pronoun.doc[: pronoun.i] if t.pos_ in NOUNS and not is_time(t)]
    nouns = [noun for noun in nouns if noun.lemma_ not in ("time", "thing", "lot")]
    if pronoun.lower_ not in ("it", "them", "him") or pronoun.head.lower_ in ("with", "in", "on"):
        return nouns
    # Within one clause, grammar would have called for "itself" or "himself".
    return [noun for noun in nouns if verb_of(noun) != verb_of(pronoun)]


def _is_placeholder(it: Token) -> bool:
    """True of the "it" in "it matters to me that we talk" and "I hate it when you shout"."""
    later = [token for token in it.head.subtree if token.i > it.i]
    if it.dep_ == "dobj":
        return bool(later) and later[0].lower_ in ("when", "if")
    if it.i and it.nbor(-1).lower_ == "if":
        return it.head.lemma_ in ("help", "work")
    opens_clause = any(
        t.lower_ in ("that", "to", "if", "when") and t.dep_ in ("mark", "aux", "advmod")
        for t in later
    )
    has_noun = any(child.dep_ == "attr" for child in it.head.rights)
    return opens_clause and not has_noun and it.head.lemma_ in GRAMMAR["impersonal_verbs"]


def _points(word: Token) -> bool:
    """False of the "that" which joins clauses, and of "this week"."""
    following = word.doc[word.i + 1 : word.i + 2]
    is_dated = word.lower_ != "that" and any(map(is_time, following))
    if word.lower_ == "this" and following.text.lower() in GRAMMAR["workplaces"]:
        return False
    joins_nothing = word.dep_ == "mark" and word.head.pos_ not in ("VERB", "AUX")
    return joins_nothing or (
        word.tag_ == "DT" and word.dep_ not in ("mark", "advmod") and not is_dated
    )


def _stands_for_a_noun(one: Token) -> bool:
    """False of "one sister", "at one" and "one of my sisters"."""
    counts = one.dep_ == "nummod" and not (is_time(one.head) and one.nbor() != one.head)
    return not counts and one.head.lower_ != "at" and all(t.lower_ != "of" for t in one.rights)
