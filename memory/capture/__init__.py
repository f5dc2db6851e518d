"""Capture: from one message to the statements in it that are worth keeping."""

from memory.capture.engines import extract
from memory.capture.local.engine import describe, prepare
from memory.capture.prose import own_words
from memory.capture.secrets import states_secret
from memory.capture.statements import EarlierTurn, Statement, Utterance

__all__ = [
    "EarlierTurn",
    "Statement",
    "Utterance",
    "describe",
    "extract",
    "own_words",
    "prepare",
    "states_secret",
]
