"""Cuts a long message down to the sentences that bear on the turn."""

from collections.abc import Collection

from core.language.sentences import split_sentences
from memory.search.terms import terms

# A text only this much over the limit is left whole, since cutting it would save little.
LEEWAY = 1.25
GAP = "…"


def shortened(text: str, wanted: Collection[str], limit: int) -> str:
    """About `limit` characters, in their order, with a mark for each gap."""
    if len(text) <= limit * LEEWAY:
        return text
    parts = [part for sentence in split_sentences(text) for part in _parts(sentence, limit)]
    matches = [len(set(terms(part)).intersection(wanted)) for part in parts]
    chosen: set[int] = set()
    room = limit * LEEWAY
    for place in sorted(range(len(parts)), key=lambda place: -matches[place]):
        if (room := room - len(parts[place])) < 0:
            break
        chosen.add(place)
    kept = [part if place in chosen else GAP for place, part in enumerate(parts)]
    return " ".join(p for n, p in enumerate(kept) if p != GAP or n == 0 or kept[n - 1] != GAP)


def _parts(sentence: str, limit: int) -> list[str]:
    """A sentence that runs on is cut at a comma, or failing that at a space."""
    parts = []
    while len(sentence) > limit:
        pauses = (sentence.rfind(mark, limit // 2, limit) + 1 for mark in (", ", " "))
        end = next(filter(None, pauses), limit)
        parts.append(sentence[:end].strip())
        sentence = sentence[end:].strip()
    return [*parts, sentence]
