"""Restore the "I" that chat leaves out of "just moved to Paris"."""

from core.language import parse_grammar
from memory.capture.local.syntax import FINITE, is_time
from memory.capture.words import GRAMMAR


def with_subject(text: str) -> str:
    adverb = GRAMMAR["bare_adverbs"].opening(text)
    rest = text[adverb.end() :].lstrip() if adverb else text
    if not rest or text.endswith("?") or GRAMMAR["speaker"].opening(rest):
        return text
    text_within = text[0].lower() + text[1:]
    subject = _missing_subject(rest.lower(), text_within)
    return f"{subject} {text_within}" if subject else text


def _missing_subject(rest: str, text: str) -> str:
    first = rest.split()[0]
    if first == "been":
        return "I've"
    denial = GRAMMAR["bare_denials"].opening(rest)
    if denial and GRAMMAR["bare_complements"].opening(rest[denial.end() :].lstrip()):
        return "" if _has_its_own_verb(text) else "I'm"
    if GRAMMAR["bare_verbs"].opening(rest):
        return "I"
    if GRAMMAR["bare_complements"].opening(rest):
        return "" if _has_its_own_verb(text) else "I'm"
    if first.endswith("ing"):
        return "I'm" if _is_under_way(first, text) else ""
    if first.endswith("ed") or first in GRAMMAR["irregular_pasts"]:
        verb = parse_grammar(f"I {text}.")[0].head
        return "I" if verb.dep_ == "ROOT" and (verb.lower_ == first or first == "got") else ""
    return ""


def _is_under_way(verb: str, text: str) -> bool:
    """With no "my" or date, "taking in strays" may as well be praise for the listener."""
    doc = parse_grammar(text)
    is_verb = any(token.lower_ == verb and token.tag_ == "VBG" for token in doc[:2])
    is_own = GRAMMAR["speaker"].find(text) or any(map(is_time, doc[1:]))
    return is_verb and bool(is_own) and not _has_its_own_verb(text)


def _has_its_own_verb(text: str) -> bool:
    """True of "vegan food is dull", not of "grateful that my son called"."""
    doc = parse_grammar(text)
    verb = next((token for token in doc[1:] if token.tag_ in FINITE), None)
    openers = ("that", "who", "which", "i", "my", "we", "because", "when")
    return verb is not None and not any(
        token.lower_ in openers and (token.lower_ != "my" or token.i == 1)
        for token in doc[: verb.i]
    )
