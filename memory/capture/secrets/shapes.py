"""Secrets that are known by their form, whatever is said about them."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from memory.capture.words import SECRETS

KEY_PREFIXES = tuple(prefix.strip() for prefix in SECRETS["key_prefixes"].split(","))
LEAST_RANDOM_LENGTH = 24
# Random base 64 changes between digits, capitals and small letters at 6 places in 10, and
# a name in camel case at about 3.
LEAST_CHANGES = 0.42

KEY_BLOCK = regex.compile(r"BEGIN [A-Z ]{0,20}PRIVATE KEY")
URL = regex.compile(r"://(?:[^\s/:@]{0,100}:(?P<password>[^\s/@]{1,200})@)?\S*")
LONG_WORD = regex.compile(r"[A-Za-z0-9_+/-]{16,}")
CARD = regex.compile(r"(?<![\w+.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?!\w)")


def shaped_values(text: str) -> Iterator[str]:
    yield from KEY_BLOCK.findall(text)
    yield from (password for password in URL.findall(text) if password and password[0] not in "$<{")
    # The id in a link to a document is random too.
    prose = URL.sub(" ", text)
    yield from filter(_is_key, LONG_WORD.findall(prose))
    yield from filter(_starts_with_card, CARD.findall(prose))


def _is_key(word: str) -> bool:
    sorts = [(c.isdigit(), c.isupper()) for c in word if c.isalnum()]
    if word.startswith(KEY_PREFIXES) and len(set(sorts)) > 1:
        return True
    changes = sum(one != other for one, other in pairwise(sorts))
    is_mixed = len(set(sorts)) == 3 and len(sorts) >= LEAST_RANDOM_LENGTH
    return is_mixed and changes >= LEAST_CHANGES * len(sorts)


def _starts_with_card(number: str) -> bool:
    """Its expiry date or security code may follow, as one more group of digits."""
    groups = regex.split("[ -]", number)
    return _is_card("".join(groups)) or _is_card("".join(groups[:-1]))


def _is_card(digits: str) -> bool:
    """Luhn's check."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return len(digits) >= 13 and sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0
