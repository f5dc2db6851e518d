"""Turn a clause as it was typed into a sentence: no filler, no vocative, a subject, a full stop."""

import regex

from core.language import parse_grammar
from core.language.phrases import Phrases
from memory.capture.local.subjects import with_subject
from memory.capture.local.syntax import FINITE, is_companion
from memory.capture.words import CUES, DISCOURSE, GRAMMAR

EDGES = " ,;:.!…-–—~*"
PAUSES = (",", ":", ";", "!", "-", "–", "—")
MENTION = regex.compile(r"^@[\w.-]+")
ADDITIVE = regex.compile(r"^((?:I|[Ww]e)(?:'\w+)?) (?:also|even|actually)\b")
FIRST_NAME = regex.compile(r"(\p{Lu}\p{Ll}+), (?=(?:last|this|yesterday|today|on|in|I|we)\b)")
LAST_NAME = regex.compile(r"(\w+), \p{Lu}\p{Ll}+$")
COMMENT = regex.compile(
    r"[,-]? which (?:is|was|has been|feels|felt|makes|made|means)\b(?! why)[^\d\p{Lu}]*$"
)


def trimmed(
    text: str,
    openers: Phrases = DISCOURSE["openers"],
    closers: Phrases = DISCOURSE["closers"],
) -> str:
    previous = None
    while text != previous:
        previous = text
        text = _without_closer(_without_opener(text.strip(EDGES), openers), closers)
    return text


def as_sentence(clause: str) -> str:
    text = _without_vocative(COMMENT.sub("", trimmed(_as_order(trimmed(clause)))))
    text = ADDITIVE.sub(r"\1", text)
    if text.count("(") != text.count(")"):
        text = text.replace("(", "").replace(")", "").strip(EDGES)
    return punctuated(with_subject(text)) if text else ""


def punctuated(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith("?") else ".")


def _as_order(text: str) -> str:
    """Turn "can you remind me to call?" into "remind me to call"."""
    polite = DISCOURSE["politeness"].opening(text)
    if polite and CUES["lasting_request"].find(text):
        return text[polite.end() :].rstrip("?")
    return text


def _without_opener(text: str, openers: Phrases) -> str:
    if opener := openers.opening(text) or MENTION.match(text):
        is_idiom = GRAMMAR["not_openers"].opening(text)
        return text if is_idiom else _as_told(opener[0], text[opener.end() :])
    opener = DISCOURSE["set_off_openers"].opening(text)
    rest = text[opener.end() :] if opener else ""
    return rest if rest.lstrip().startswith(PAUSES) else text


def _as_told(opener: str, rest: str) -> str:
    """The question mark of "did I tell you I moved?" belongs to the opener."""
    is_news = DISCOURSE["telling"].opening(opener) and GRAMMAR["speaker"].opening(rest.lstrip())
    has_verb = is_news and any(token.tag_ in FINITE for token in parse_grammar(rest.strip()))
    return rest.rstrip("?") if has_verb else rest


def _without_closer(text: str, closers: Phrases) -> str:
    if closer := closers.closing(text):
        return text[: closer.start()]
    closer = DISCOURSE["set_off_closers"].closing(text)
    rest = text[: closer.start()] if closer else ""
    return rest if rest.rstrip().endswith(PAUSES) else text


def _without_vocative(text: str) -> str:
    """Drop the name in "I love hiking, John", but not in "my son, John" or "Portland, Oregon"."""
    if (first := FIRST_NAME.match(text)) and parse_grammar(punctuated(text))[0].pos_ == "PROPN":
        text = text if first[1] in GRAMMAR["times"] else text[first.end() :]
    match = LAST_NAME.search(text)
    if not match or match[1][0].isupper() or is_companion(match[1]):
        return text
    return trimmed(text[: match.end(1)])
