"""The model's tokenizer, cut down to its commoner pieces.

The whole vocabulary takes over 100 MB in each process. A rare word is spelt from shorter pieces.
"""

import json
from pathlib import Path

from tokenizers import Tokenizer

COMMON_PIECES = 40_000


class Vocabulary:
    def __init__(self, path: Path) -> None:
        spec = json.loads(path.read_bytes())
        pieces = spec["model"]["vocab"]
        self._ids = [
            index
            for index, (piece, _) in enumerate(pieces)
            if index < COMMON_PIECES or len(piece) == 1
        ]
        spec["model"]["vocab"] = [pieces[index] for index in self._ids]
        # Without added tokens, a "[SEP]" that someone types is plain text.
        spec["added_tokens"] = []
        self._tokenizer = Tokenizer.from_str(json.dumps(spec))

    def encode(self, first: str, second: str) -> list[int]:
        return [self._ids[index] for index in self._tokenizer.encode(first, second).ids]
