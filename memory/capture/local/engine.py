"""The local engine's two entry points."""

from dataclasses import replace
from datetime import datetime

from core import language
from core.text import storable
from memory.capture import prose
from memory.capture.attributes import IMPORTANCE, described
from memory.capture.local import english, foreign
from memory.capture.local.classifier import CLAUSES, Scores, embed
from memory.capture.local.grammar import KINDS, lacking_their_mark
from memory.capture.statements import Statement, Utterance
from memory.capture.words import GRAMMAR

MAX_SENTENCES = 40
SURE = 0.6


def prepare() -> None:
    """Download the models, so that the first message does not wait for them."""
    language.prepare()
    embed("")


def extract(utterance: Utterance) -> list[Statement]:
    if any(map(prose.is_role_play, utterance.earlier[-2:])):
        return []
    sentences = prose.sentences(utterance.text, in_channel=utterance.session_kind == "channel")
    statements: list[Statement] = []
    in_english = []
    for sentence in _worth_reading(sentences):
        if found := foreign.read(sentence, utterance.at):
            statements.append(found)
        elif language.is_english(sentence):
            in_english.append(sentence)
    if in_english:
        statements += english.read(utterance, in_english)
    return list({statement.text.casefold(): statement for statement in statements}.values())


def describe(text: str, at: datetime, kind: str | None = None) -> Statement:
    """Fill in the fields of a memo that a client wrote, leaving its text as it is."""
    start = storable(text[: prose.LONGEST_SENTENCE]).strip()
    if not start or not language.is_english(start):
        kind = kind or "fact"
        fact_type = foreign.fact_type(start) if kind == "fact" else ""
        return Statement(text, kind, fact_type, IMPORTANCE[fact_type or kind])
    start = language.respell(start)
    scores = CLAUSES.score(start)
    kind = kind or _likeliest_kind(start, scores)
    fact_type = scores.fact_type if kind == "fact" else ""
    return replace(described(start, kind, fact_type, at), text=text)


def _likeliest_kind(text: str, scores: Scores) -> str:
    """The client vouches for the memo, so when in doubt it is the plainest kind."""
    kind = scores.best(KINDS - lacking_their_mark(language.parse_grammar(text)))
    return kind if scores.of(kind) >= SURE else "fact"


def _worth_reading(sentences: list[str]) -> list[str]:
    """Of a long message, only the first and last sentences that mention the speaker."""
    if len(sentences) > MAX_SENTENCES:
        personal = [s for s in sentences if GRAMMAR["speaker"].find(s) or not s.isascii()]
        sentences = list(dict.fromkeys([*sentences[:5], *personal]))
    if len(sentences) > MAX_SENTENCES:
        del sentences[MAX_SENTENCES // 2 : -MAX_SENTENCES // 2]
    return sentences
