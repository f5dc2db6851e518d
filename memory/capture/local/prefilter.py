"""A test that needs no parse, and that most small talk fails."""

import regex

from memory.capture.local.classifier import GLANCE
from memory.capture.local.trimming import punctuated, trimmed
from memory.capture.words import CUES

SURELY_NOTHING = 0.93
BREAK = regex.compile(r"[,;:–—]| - | (?:and|but|so|because|since) | (?=I\b)")


def might_matter(clause: str) -> bool:
    """ "Miso died" looks like "Battery died" until the turns before it are read."""
    return GLANCE.score(clause).of("none") < SURELY_NOTHING or CUES["milestone"].within(clause)


def any_part_might_matter(sentence: str) -> bool:
    """Small talk around a fact must not hide it."""
    parts = filter(None, map(trimmed, [sentence, *BREAK.split(sentence)]))
    return any(might_matter(punctuated(part)) for part in parts)
