"""An offline token count that is never below that of OpenAI's o200k_base.

Byte-pair encoding applies its merges in rank order and each merge removes a token, so stopping
after the first 100,000 of o200k's 200,000 can only leave more tokens. That half is
small enough to ship, and the few percent that it adds is a margin for other models' tokenizers.
"""

import base64
import gzip
from functools import cache
from pathlib import Path

import tiktoken

# A chat API wraps each message in a few tokens for its role, and primes the reply with three more.
MESSAGE_OVERHEAD = 4
REPLY_OVERHEAD = 3

_VOCABULARY = Path(__file__).parent / "data" / "o200k_head.b64.gz"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CLITIC = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PIECES = (
    f"{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# tiktoken's pattern overflows its stack on a run of about a million spaces.
_SLICE = 250_000
_TOKENS_PER_CUT = 4


def count_tokens(text: str) -> int:
    encode = _encoding().encode_ordinary
    counts = [len(encode(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE)]
    return sum(counts) + _TOKENS_PER_CUT * max(0, len(counts) - 1)


def count_message_tokens(content: str) -> int:
    """What one chat message with this content adds to a prompt."""
    return count_tokens(content) + MESSAGE_OVERHEAD


@cache
def _encoding() -> tiktoken.Encoding:
    lines = gzip.decompress(_VOCABULARY.read_bytes()).split()
    ranks = {base64.b64decode(line): rank for rank, line in enumerate(lines)}
    return tiktoken.Encoding(
        "o200k_head", pat_str=_PIECES, mergeable_ranks=ranks, special_tokens={}
    )
