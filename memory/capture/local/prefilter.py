"""A test that needs no parse, and that most small talk fails."""

import regex

from memory.capture.words import CUES, GRAMMAR, TOPICS

HINTS = (
    *(GRAMMAR[name] for name in ("companions", "third_person")),
    *(CUES[name] for name in ("standing", "manner", "task", "appointment", "limit", "accord")),
    *(CUES[name] for name in ("change", "habit", "thanks", "milestone")),
    *TOPICS.values(),
)
BARE_STARTS = tuple(
    GRAMMAR[name] for name in ("bare_verbs", "bare_complements", "bare_adverbs", "irregular_pasts")
)
VERB_OR_NAME = regex.compile(
    r"(?i:\w+(?:ed|ing)|been|don't|do not|please|use|keep|be) |\w+ (?:is|has|\w+s) |.* \p{Lu}|.*\d"
)


def might_matter(text: str) -> bool:
    if " " not in text:
        return False
    if GRAMMAR["self"].find(text):
        return True
    if GRAMMAR["elsewhere"].opening(text):
        return bool(
            GRAMMAR["to_me"].find(text) or (text[-1] != "?" and any(map(str.isdigit, text)))
        )
    if GRAMMAR["speaker"].find(text):
        return True
    return not text.endswith("?") and bool(
        VERB_OR_NAME.match(text)
        or any(phrases.opening(text) for phrases in BARE_STARTS)
        or any(phrases.find(text) for phrases in HINTS)
    )
