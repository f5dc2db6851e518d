"""An offline token count that stays at or above that of OpenAI's o200k_base.

Text is cut where tokenizers cut it, and each piece is priced by how familiar it looks: a common
English word is one token, and the stranger a piece, the nearer it comes to a token a byte.
benchmarks/tokens.py checks the prices against the real vocabulary.
"""

import math
from collections import Counter
from functools import lru_cache

import regex

from core.language.wordlists import read_words

# A chat API wraps each message in a few tokens for its role, and primes the reply with three more.
MESSAGE_OVERHEAD = 4
REPLY_OVERHEAD = 3

# Prices are averages, which a short text can miss by a token or two.
MARGIN = 0.3
LONGEST_KEPT = 1000

COMMON_WORDS = read_words("core", "data/common_words.txt")
ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "r", "er")
DERIVED = ("ion", "ment", "nes", "ity", "nce", "ble", "ive", "ou", "ly", "ed", "ing", "er", "nt")
WORD = r"(?:[A-Z]?[a-z]{1,40}(?:'[a-z]{1,2}\b)?|[A-Z]{1,40}(?![a-z]))"
PIECE = regex.compile(
    rf" ?{WORD}|[0-9]{{1,3}}| ?[!-/:-@\[-`{{-~]{{1,40}}\n?| {{1,40}}(?= )| ?\P{{ASCII}}|.", regex.S
)
UNPRONOUNCEABLE = regex.compile(
    r"[^aeiouy]{5}|[aeiou]{4}|^[^aeiouy]+$|q[^u]|[jvz][^aeiouyz]|(.)\1\1"
)
WELL_KNOWN_SCRIPT = regex.compile(
    r"[\u0400-\u045f\u0490\u0491\u03ac-\u03ce\u05d0-\u05ea\u0621-\u064a]"
)
ONE_TOKEN = regex.compile(
    r"[\u00a0-\u00ff\u0900-\u0e5b\u3041-\u30fc‘’“”–—…•€、。，！？：；（）「」]"
)


def count_tokens(text: str) -> int:
    if not text:
        return 0
    estimate = sum(map(_line_price, text.splitlines(keepends=True)))
    return min(math.ceil(estimate + MARGIN * math.sqrt(estimate)), _bytes(text))


def count_message_tokens(content: str) -> int:
    """What one chat message with this content adds to a prompt."""
    return count_tokens(content) + MESSAGE_OVERHEAD


def _line_price(line: str) -> float:
    """A prompt's lines are counted alone, then together, and again on the next turn."""
    return _kept_price(line) if len(line) <= LONGEST_KEPT else _price(line)


def _price(line: str) -> float:
    """An unlisted word is probably one token among English words, and several among others."""
    in_english = elsewhere = words = common = 0.0
    for piece, times in Counter(PIECE.findall(line)).items():
        english, other, is_word, is_common = _prices(piece)
        in_english += times * english
        elsewhere += times * other
        words += times * is_word
        common += times * is_common
    return in_english if common >= 0.3 * words else elsewhere


_kept_price = lru_cache(maxsize=4096)(_price)


@lru_cache(maxsize=20_000)
def _prices(piece: str) -> tuple[float, float, bool, bool]:
    """Its price in English and in other text, and whether it is a word and a common one."""
    word = piece.lstrip(" ")
    if not (word.isascii() and word[:1].isalpha()):
        price = _symbol_price(piece)
        return price, price, False, False
    lower = word.lower()
    plain = piece == f" {lower}"
    if len(word) > 20 or (len(word) > 1 and word.isupper()):
        price = 0.2 + len(word) * (0.4 if lower in COMMON_WORDS else 0.65)
        return price, price, True, lower in COMMON_WORDS
    if lower in COMMON_WORDS:
        price = 1 if plain or len(word) < 6 else 1.2
        return price, price, True, len(word) > 1
    if _is_inflected(lower):
        price = 1.05 if plain else 1.6
        return price, price, True, True
    return *_unlisted_prices(lower, plain=plain), True, False


def _unlisted_prices(word: str, *, plain: bool) -> tuple[float, float]:
    """`plain` is in lower case and after a space, the form that vocabularies know best."""
    length, clitic = len(word), "'" in word
    if UNPRONOUNCEABLE.search(word):
        english = foreign = 0.3 + length * 0.65
    elif not plain:
        english, foreign = length / 3.2, 0.3 + length / 3
    elif word.removesuffix("s").endswith(DERIVED):
        english, foreign = max(1.15, length / 2 - 3.5), 0.3 + length / 3
    else:
        english, foreign = max(1.15, length / 2 - 1.75), 0.3 + length / 3
    return max(1, english) + clitic, max(1, foreign) + clitic


def _is_inflected(word: str) -> bool:
    stems = (word.removesuffix(ending) for ending in ENDINGS if word.endswith(ending))
    return any(stem in COMMON_WORDS or f"{stem}e" in COMMON_WORDS for stem in stems)


def _symbol_price(piece: str) -> float:
    if piece.isspace() or piece.isdigit():
        return 1 + len(piece) // 16 if piece.isascii() else _bytes(piece)
    if piece.isascii():
        marks = piece.strip()
        return max(1, len(marks) * (0.4 if len(set(marks)) == 1 else 0.7))
    character = piece[-1]
    return _character_price(character) + 0.5 * (piece != character)


def _character_price(character: str) -> float:
    if WELL_KNOWN_SCRIPT.match(character):
        return 0.5
    if ONE_TOKEN.match(character):
        return 1
    if "\u4e00" <= character <= "\u9fff":
        return 1.15 if _is_everyday_hanzi(character) else 2.3
    return 1.3 if "\uac00" <= character <= "\ud7a3" else _bytes(character)


def _is_everyday_hanzi(character: str) -> bool:
    """GB 2312 puts its 3,755 most used characters in these rows."""
    return b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def _bytes(text: str) -> int:
    return len(text.encode(errors="surrogatepass"))
