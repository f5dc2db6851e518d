"""A short answer to the assistant's question, kept together with what was asked."""

from dataclasses import replace

import regex

from core.language import parse_grammar, respell
from memory.capture import prose
from memory.capture.local import clauses
from memory.capture.local.classifier import QUESTIONS, REPLIES
from memory.capture.local.grammar import is_request
from memory.capture.local.pronouns import points_outside, resolved
from memory.capture.local.restatements import in_first_person
from memory.capture.local.trimming import as_sentence, punctuated, trimmed
from memory.capture.local.worth import stated
from memory.capture.secrets import names_secret
from memory.capture.statements import Statement, Utterance
from memory.capture.words import CUES, DISCOURSE, GRAMMAR

KINDS = frozenset({"fact", "goal", "event", "instruction"})
BAR = 0.5
BAR_FOR_REPLY = 0.4
LONGEST_ANSWER = 20
LONGEST_QUESTION = 200
WHAT_IS_MY = regex.compile(
    r"(?:What|Who|When)(?:'s| is) (?P<subject>my(?: (?!or\b|and\b)[\w'-]+){1,3}?)"
    r"(?P<called> called)?\?"
)
NAME_OR_VALUE = regex.compile(r"(?:[Ii]t's )?(?P<value>[\w'£$€.:/-]+(?: \p{Lu}\w+){0,2})")


def answered(utterance: Utterance, opening: str, claims: list[Statement]) -> Statement | None:
    """After "Any allergies?", "penicillin" is "Any allergies? Penicillin"."""
    questions = _questions(utterance)
    reply = _short_reply(opening, claims) if questions else ""
    if not reply or reply.endswith("?") or len(reply.split()) > LONGEST_ANSWER:
        return None
    scores = max(map(QUESTIONS.score, questions), key=lambda each: each.of(*KINDS))
    asked = " ".join(questions)
    if scores.of(*KINDS) < BAR or names_secret(asked) or not _answers(reply, asked):
        return None
    question, turns = _standing_alone(utterance, " ".join(map(in_first_person, questions)))
    if not question:
        return None
    text = _as_statement(question, reply) or f"{question} {punctuated(reply)}"
    statement = stated(utterance, text, scores.best(KINDS), scores, scores.of(*KINDS))
    return replace(statement, uses_turns=turns | {-1})


def _questions(utterance: Utterance) -> list[str]:
    """A reply may answer either of two questions, so both are kept."""
    turn = utterance.previous
    if turn is None or turn.role != "assistant" or "?" not in turn.text:
        return []
    closing = [trimmed(respell(sentence)) for sentence in prose.closing_sentences(turn.text, 3)]
    asked = [text for text in closing if text.endswith("?") and 1 < len(text) <= LONGEST_QUESTION]
    return [punctuated(text) for text in asked[-2:]]


def _short_reply(sentence: str, claims: list[Statement]) -> str:
    """The sentence up to its first clause that asks something or says enough by itself."""
    whole = [claim.text for claim in claims if GRAMMAR["speaker"].find(claim.text)]
    taken: list[str] = []
    for piece in clauses.split(sentence.strip(" .!") or sentence):
        if text := as_sentence(piece):
            ending = text.partition(" ")[2] or text
            if any(claim.endswith(ending) for claim in whole):
                break
            if taken and is_request(parse_grammar(text)):
                break
        taken.append(piece)
    return trimmed(" ".join(taken), DISCOURSE["hesitations"])


def _answers(reply: str, question: str) -> bool:
    """A bare no says something only of "any allergies?". Otherwise it is a denial."""
    scores = REPLIES.score(punctuated(reply))
    asks_for_any = regex.search(r"(?i)\bany\b", question)
    return scores.of("answer", *(["no"] if asks_for_any else [])) >= BAR_FOR_REPLY


def _standing_alone(utterance: Utterance, question: str) -> tuple[str, frozenset[int]]:
    """Say who the "she" of "How old is she?" is, or else put first what the person had said."""
    text, turns = resolved(question, [], utterance)
    if not points_outside(text):
        return text, turns
    own = utterance.earlier[-2] if len(utterance.earlier) > 1 else None
    said = prose.sentences(own.text) if own and own.is_own else []
    if len(said) != 1 or len(said[0]) > LONGEST_QUESTION:
        return "", turns
    return f"{punctuated(trimmed(respell(said[0])) or said[0])} {question}", frozenset({-2})


def _as_statement(question: str, reply: str) -> str:
    """Only a lone name or value can be put in the place of "what" with no risk."""
    asked, value = WHAT_IS_MY.fullmatch(question), NAME_OR_VALUE.fullmatch(trimmed(reply))
    if not asked or not value:
        return ""
    if asked["subject"].split()[-1] in GRAMMAR["stranded"] or CUES["negation"].find(reply):
        return ""
    return punctuated(f"{asked['subject']} is{asked['called'] or ''} {value['value']}")
