"""What the classifier sees of a sentence's grammar and wording."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import regex

from core.language import parse_grammar
from memory.capture.local.syntax import is_companion, is_time, owner_of, root_of, subject_of
from memory.capture.words import CUES, GRAMMAR, TOPICS

if TYPE_CHECKING:
    from spacy.tokens import Doc


WORD = regex.compile(r"[\w']+|\?")


def word_features(text: str) -> set[str]:
    """Without a parse."""
    written = WORD.findall(text)
    words = ["^", *("0" if word[0].isdigit() else word.lower() for word in written), "$"]
    features = {f"length:{min(len(written) // 2, 8)}", f"start:{' '.join(words[1:3])}"}
    features |= {f"word:{word}" for word in words} | {f"pair:{a} {b}" for a, b in pairwise(words)}
    features |= {f"ending:{word[-3:]}" for word in words if len(word) > 4}
    if any(word.istitle() and not word.startswith("I'") and word != "I" for word in written[1:]):
        features.add("has:name")
    return features


def grammar_features(text: str) -> set[str]:
    doc = parse_grammar(text)
    frame = _frame(doc)
    classes = list(_classes(doc))
    return {*_words(doc), *_structure(doc), frame, *classes, *(f"{frame}+{c}" for c in classes)}


def _frame(doc: Doc) -> str:
    """Who the sentence is about, and in which tense."""
    if doc.text.endswith("?"):
        return "frame:question"
    root = root_of(doc)
    subject = subject_of(root)
    helper = next((child for child in root.lefts if child.dep_ in ("aux", "auxpass")), root)
    tense = {"VBD": "past", "MD": "modal", "VB": "bare"}.get(helper.tag_, "present")
    if root.tag_ == "VBG":
        tense += "-ing"
    if subject is None:
        return "frame:order" if root.tag_ in ("VB", "VBP") else "frame:fragment"
    owner = owner_of(subject)
    who = subject.lower_ if subject.pos_ == "PRON" else "my" if owner in ("my", "our") else "other"
    return f"frame:{who}:{tense}"


def _structure(doc: Doc) -> Iterator[str]:
    root = root_of(doc)
    yield f"root:{root.lemma_.lower()}"
    yield f"root:{root.lemma_.lower()}:{root.tag_}"
    yield f"length:{min(len(doc) // 3, 6)}"
    for child in root.children:
        yield f"child:{child.dep_}:{child.pos_}"
        yield f"{root.lemma_.lower()}>{child.dep_}"
        if child.dep_ in ("dobj", "attr"):
            yield f"object:{child.left_edge.lower_ if child.n_lefts else 'bare'}"


def _words(doc: Doc) -> Iterator[str]:
    lemmas = ["^", *(token.lemma_.lower() for token in doc if not token.is_punct)]
    yield from (f"word:{lemma}" for lemma in lemmas)
    yield from (f"pair:{a} {b}" for a, b in pairwise(lemmas))


def _classes(doc: Doc) -> Iterator[str]:
    text = doc.text
    yield from (f"cue:{name}" for name, phrases in CUES.items() if phrases.find(text))
    topics = [f"topic:{name}" for name, phrases in TOPICS.items() if phrases.find(text)]
    yield from topics or ["topic:none"]
    for token in doc:
        if token.lower_ in ("my", "our"):
            yield f"owns:{token.head.pos_}:{min(token.head.i - token.i, 3)}"
        if is_time(token):
            yield "has:time"
        elif token.pos_ in ("PROPN", "NUM"):
            yield f"has:{token.pos_}"
        elif is_companion(token.lemma_):
            yield "has:companion"
        elif token.lower_ in GRAMMAR["listener"]:
            yield "has:listener"
        elif token.pos_ == "NOUN":
            yield "has:vague" if token.lemma_ in GRAMMAR["vague_nouns"] else "has:noun"
        elif token.dep_ == "neg":
            yield "has:negation"
