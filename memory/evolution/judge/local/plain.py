"""Compares texts as strings, which is all that can be done safely in most languages."""

import regex

from core.language import is_english
from core.language.folding import normalize

from ..lexicon import FOREIGN, PHRASES
from ..verdicts import Judgement, Verdict

# Signs, and marks inside or after a word, tell "-5" from "5", "1.5" from "15" and "C#" from "C".
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
TOKEN = regex.compile(
    rf"-?\d+(?:[.,:/]\d+)*|[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|[\p{{S}}#%?]", regex.V1
)
ENGLISH_PHRASE = regex.compile(
    r"\b\L<phrases>\b", regex.IGNORECASE, phrases=[phrase for phrase in PHRASES if " " in phrase]
)


def tokens(text: str) -> list[str]:
    return TOKEN.findall(normalize("NFKC", text).casefold())


def is_readable(text: str) -> bool:
    """A short text is easily taken for another language, unless it holds a phrase that we know."""
    return is_english(text) or bool(ENGLISH_PHRASE.search(text))


def are_readable(one: str, other: str) -> bool:
    """Whether to read a pair as English. A foreign number or negation would go unseen."""
    differences = set(tokens(one)) ^ set(tokens(other))
    foreign = FOREIGN["negations"] | FOREIGN["numbers"]
    return (is_readable(one) or is_readable(other)) and not differences & foreign - FOREIGN[
        "english"
    ]


def same_text(one: str, other: str) -> Judgement | None:
    if one == other or (tokens(one) and tokens(one) == tokens(other)):
        return Judgement(Verdict.IDENTICAL, 1.0, "The text is the same.")
    return None


def compare_foreign(earlier: str, later: str) -> Judgement:
    old, new = (
        _without(tokens(text), FOREIGN["fillers"] | FOREIGN["changes"]) for text in (earlier, later)
    )
    if old and old == new:
        return Judgement(Verdict.IDENTICAL, 0.9, "The text differs only in emphasis.")
    denial = FOREIGN["negations"] | FOREIGN["continuations"]
    if _negated(old) != _negated(new) and _without(old, denial) == _without(new, denial):
        return Judgement(Verdict.CONTRADICTS, 0.8, "One text is the other with a negation.")
    new_number = bool(old) and _without_numbers(old) == _without_numbers(new)
    announced = not FOREIGN["changes"].isdisjoint(tokens(later))
    if announced and (new_number or _has_new_value(old, new)):
        return Judgement(Verdict.CONTRADICTS, 0.7, "The later text announces a change of value.")
    if new_number:
        return Judgement(Verdict.UNSURE, 0.5, "The texts differ only in a number.")
    return Judgement(Verdict.DIFFERENT, 0.5, "The texts differ, in a language with no parser.")


def _has_new_value(old: list[str], new: list[str]) -> bool:
    return old[:-1] == new[:-1] and not FOREIGN["attributes"].isdisjoint(old) and not _negated(old)


def _without(words: list[str], unwanted: frozenset[str]) -> list[str]:
    return [word for word in words if word not in unwanted]


def _without_numbers(words: list[str]) -> list[str]:
    return ["0" if word[-1].isnumeric() or word in FOREIGN["numbers"] else word for word in words]


def _negated(words: list[str]) -> bool:
    return not FOREIGN["negations"].isdisjoint(words)
