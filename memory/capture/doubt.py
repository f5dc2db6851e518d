"""Whether the local engine may have missed something, which is when an LLM is worth a call."""

from collections.abc import Sequence

from core.language import is_english
from memory.capture import prose
from memory.capture.grounding import is_said_in
from memory.capture.local.classifier import CLAUSES
from memory.capture.local.engine import MAX_SENTENCES
from memory.capture.local.prefilter import BREAK, might_matter
from memory.capture.local.trimming import punctuated, trimmed
from memory.capture.statements import Statement, Utterance

SURELY_NOTHING = 0.8


def may_say_more(utterance: Utterance, kept: Sequence[Statement]) -> bool:
    """It has a sentence that made no statement, and is not plainly small talk."""
    if any(map(prose.is_role_play, utterance.earlier[-2:])):
        return False
    sentences = prose.sentences(utterance.text, in_channel=utterance.session_kind == "channel")
    if len(sentences) > MAX_SENTENCES:
        return True
    # A bare answer, such as "penicillin", looks like nothing without its question.
    answers = not kept and utterance.previous is not None and "?" in utterance.previous.text
    texts = " ".join(statement.text for statement in kept)
    return any(
        (answers or not is_english(sentence) or _is_in_doubt(sentence))
        for sentence in sentences
        if any(map(str.isalpha, sentence)) and not is_said_in(sentence, texts)
    )


def _is_in_doubt(sentence: str) -> bool:
    parts = map(punctuated, filter(None, map(trimmed, [sentence, *BREAK.split(sentence)])))
    return any(might_matter(p) and CLAUSES.score(p).of("none") < SURELY_NOTHING for p in parts)
