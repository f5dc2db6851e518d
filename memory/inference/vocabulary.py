"""The model's unigram tokenizer.

The tokenizers library holds these 128,000 pieces in a trie of over 100 MB, in each process.
"""

import json
from array import array
from functools import lru_cache
from pathlib import Path

from core.language.folding import normalize

WORD_START = "▁"
LONGEST_PIECE = 32
# These ids come before every piece of text, so a "[SEP]" that someone types stays text.
START, SEPARATOR, UNKNOWN = 1, 2, 3
UNKNOWN_SCORE = -30.0


class Vocabulary:
    def __init__(self, path: Path) -> None:
        pieces = json.loads(path.read_bytes())["model"]["vocab"]
        self._ids = {piece: id_ for id_, (piece, _) in enumerate(pieces) if id_ > UNKNOWN}
        self._scores = array("f", (score for _, score in pieces))
        self._scores[UNKNOWN] = UNKNOWN_SCORE
        self._spelt = lru_cache(maxsize=4096)(self._word)

    def encode(self, *texts: str) -> list[int]:
        return [START, *(id_ for text in texts for id_ in (*self._text(text), SEPARATOR))]

    def _text(self, text: str) -> list[int]:
        words = normalize("NFKC", text).split()
        return [id_ for word in words for id_ in self._spelt(WORD_START + word)]

    def _word(self, word: str) -> list[int]:
        """The likeliest way to spell a word from pieces, by Viterbi's algorithm."""
        best: list[tuple[float, list[int]]] = [(0.0, [])]
        for end in range(1, len(word) + 1):
            starts = range(max(0, end - LONGEST_PIECE), end)
            options = [
                (best[s], self._ids[word[s:end]]) for s in starts if word[s:end] in self._ids
            ]
            options.append((best[-1], UNKNOWN))
            best.append(
                max((score + self._scores[id_], [*ids, id_]) for (score, ids), id_ in options)
            )
        return best[-1][1]
