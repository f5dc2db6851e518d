"""Cuts a long text into parts that an embedder reads to the end."""

import regex

# In bytes of UTF-8, which follow a model's tokens across scripts better than characters do.
CHUNK_BYTES = 800
OVERLAP_BYTES = 150
# A sentence, or failing that a run of words, or failing that any 160 characters.
PIECE = regex.compile(r".{1,160}?(?:[.!?]\s+|[。！？\n]|\Z)|.{1,160}\s|.{1,160}", regex.DOTALL)


def chunks(text: str) -> list[str]:
    if _size(text) <= CHUNK_BYTES:
        return [text]
    parts, last = [""], ""
    for piece in PIECE.findall(text):
        if _size(parts[-1]) + _size(piece) > CHUNK_BYTES:
            parts.append(last if _size(last) <= OVERLAP_BYTES else "")
        parts[-1] += piece
        last = piece
    return [part.strip() for part in parts if part.strip()] or [text[:1]]


def _size(text: str) -> int:
    return len(text.encode())
