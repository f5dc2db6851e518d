"""Grammar for the local engines: which language a text is in, and its English parse."""

from memory.language.detection import is_english, language_of
from memory.language.parser import parse, parse_grammar, prepare
from memory.language.spelling import respell

__all__ = ["is_english", "language_of", "parse", "parse_grammar", "prepare", "respell"]
