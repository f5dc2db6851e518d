"""Fill in a pronoun or a bare name when what was said before leaves no doubt about its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.language import parse_grammar, respell
from memory.capture import prose
from memory.capture.local.dangling import dangling
from memory.capture.local.people import Someone, people_in, possession
from memory.capture.local.restatements import in_first_person
from memory.capture.local.syntax import NOUNS, is_companion, is_time
from memory.capture.local.trimming import punctuated
from memory.capture.statements import Utterance
from memory.capture.words import CUES, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

CONTRACTIONS = {"'s": "is", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
CLAUSES_BACK = 3
SENTENCES_A_TURN = 2
THIS_MESSAGE = 0

Resolved = tuple[str, frozenset[int]]


def resolved(text: str, before: list[str], utterance: Utterance) -> Resolved:
    """After "I have a sister", turn "She is a vet" into "My sister is a vet".

    `before` are the message's earlier clauses. Also gives the turns whose words it took.
    """
    earlier = _said_before(before, utterance)
    name, turns = "", set[int]()
    if GRAMMAR["third_person"].find(text) and (loose := dangling(parse_grammar(text))):
        if loose[0].lower_ == "it":
            name, turns = _thing(loose[0], earlier)
        elif loose[0].lower_ in GRAMMAR["personal"] or loose[0].lower_ in GRAMMAR["plural"]:
            name, turns = _person(loose[0], earlier)
        text = _replaced(loose[0], name) if name else text
    elif CUES["milestone"].find(text) and not GRAMMAR["speaker"].opening(text):
        first, _, rest = text.partition(" ")
        name, turns = _introduced(first, earlier)
        text = f"{name[0].upper()}{name[1:]} {rest}" if name else text
    return text, frozenset(turns - {THIS_MESSAGE})


def points_outside(text: str) -> bool:
    return bool(dangling(parse_grammar(text)))


def _said_before(clauses: list[str], utterance: Utterance) -> Iterator[tuple[int, str]]:
    """Nearest first and in this speaker's voice, as far back as another person's turn."""
    yield from ((THIS_MESSAGE, clause) for clause in reversed(clauses[-CLAUSES_BACK:]))
    if len(clauses) > CLAUSES_BACK:
        return
    for back, turn in enumerate(reversed(utterance.earlier), start=1):
        if turn.speaker:
            return
        sentences = prose.closing_sentences(turn.text, SENTENCES_A_TURN + 1)
        for sentence in map(respell, reversed(sentences[-SENTENCES_A_TURN:])):
            yield (
                -back,
                punctuated(sentence.rstrip(".!") or sentence)
                if turn.is_own
                else (in_first_person(sentence)),
            )
        if len(sentences) > SENTENCES_A_TURN:
            return


def _person(pronoun: Token, earlier: Iterator[tuple[int, str]]) -> tuple[str, set[int]]:
    """The nearest sentence that mentions anyone must mention only one who fits."""
    may_have_named = False
    for turn, sentence in earlier:
        doc = parse_grammar(sentence)
        if pronoun.lower_ in GRAMMAR["plural"] and _has_plural_things(doc[:]):
            break
        if may_have_named and turn != THIS_MESSAGE:
            break
        if not (people := people_in(doc)):
            # In lower case a name looks like any noun, and it would be nearer than other messages.
            may_have_named |= turn == THIS_MESSAGE and any(map(_may_be_a_name, doc))
            continue
        fitting = {person for person in people if _fits(pronoun, person)}
        if len(fitting) != 1 or not str(person := fitting.pop()):
            break
        name, turns = ("", set[int]()) if person.relation else _introduced(person.name, earlier)
        return name or str(person), {turn, *turns}
    return "", set()


def _may_be_a_name(token: Token) -> bool:
    is_bare = not any(child.dep_ in ("det", "poss") for child in token.lefts)
    return token.pos_ in NOUNS and is_bare and not is_time(token)


def _has_plural_things(sentence: Span) -> bool:
    plurals = [token for token in sentence if token.tag_ == "NNS" and not is_time(token)]
    return any(not is_companion(token.lemma_) for token in plurals)


def _fits(pronoun: Token, person: Someone) -> bool:
    if pronoun.lower_ in GRAMMAR["plural"]:
        return person.is_plural and pronoun.dep_ != "dobj"
    other_sex = "female" if pronoun.lower_ in ("he", "him", "his") else "male"
    return not person.is_plural and person.sex != other_sex


def _introduced(name: str, earlier: Iterator[tuple[int, str]]) -> tuple[str, set[int]]:
    """After "My cat is called Miso", Miso is "my cat Miso"."""
    for turn, sentence in earlier:
        if (start := sentence.lower().find(name.lower())) <= 0:
            continue
        # The tagger takes a name in lower case for any other word.
        doc = parse_grammar(sentence[:start] + name + sentence[start + len(name) :])
        for person in people_in(doc):
            if person.relation and person.name == name:
                return str(person), {turn}
    return "", set()


def _thing(it: Token, earlier: Iterator[tuple[int, str]]) -> tuple[str, set[int]]:
    """ "It" can mean anything, unless it is being given a name, a make, a number or a date."""
    is_valued = any(
        token.text[0].isdigit() or token.lower_ in ("called", "named") or token.pos_ == "PROPN"
        for token in it.doc[1:5]
    )
    turn, sentence = next(earlier, (THIS_MESSAGE, ""))
    if it.i or not sentence or not (is_valued or GRAMMAR["scheduling"].opening(it.doc.text)):
        return "", set()
    nouns = [t for t in parse_grammar(sentence) if t.pos_ in NOUNS and t.dep_ != "compound"]
    things = [noun for noun in nouns if not is_time(noun)]
    name = possession(things[0]) if len(things) == 1 and things[0].tag_ != "NNS" else ""
    return name, {turn} if name else set()


def _replaced(pronoun: Token, name: str) -> str:
    text = pronoun.doc.text
    rest = text[pronoun.idx + len(pronoun) :]
    if pronoun.tag_ == "PRP$":
        name += "'" if name.endswith("s") else "'s"
    elif rest.startswith("'") and (verb := pronoun.nbor()).lower_ in CONTRACTIONS:
        is_has = verb.lower_ == "'s" and verb.dep_ == "aux" and verb.head.tag_ in ("VBN", "VBD")
        # The parser cannot tell "he is put" from "he has put".
        if not (verb.lower_ == "'s" and verb.dep_ == "auxpass"):
            rest = f" {'has' if is_has else CONTRACTIONS[verb.lower_]}{rest[len(verb) :]}"
    text = text[: pronoun.idx] + name + rest
    return text[0].upper() + text[1:]
