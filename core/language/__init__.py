"""What every app knows about language, each thing defined once.

- `folding`, `words`, `sentences`: normalised text, stems and stop words, where sentences end.
- `phrases` finds listed phrases, and `wordlists` loads the lists from an app's data files.
- `dates`, `emotions`, `kinship`: the words for times, feelings and relatives.
- `detection`, `spelling`, `parser`: which language a text is in, and its English parse.
"""

from core.language.detection import is_english, language_of
from core.language.parser import parse, parse_grammar, prepare
from core.language.spelling import respell

__all__ = ["is_english", "language_of", "parse", "parse_grammar", "prepare", "respell"]
