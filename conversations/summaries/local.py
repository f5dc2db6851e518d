"""An extractive summary: the sentences that carry most of the talk, dated, in their order."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from conversations.summaries.digest import Digest, Line
from conversations.summaries.local_themes import themes_of
from conversations.summaries.words import LISTS, content_words
from core.language.sentences import split_sentences
from core.policy.summaries import SummariesPolicy
from core.tokens import count_tokens

JOURNEY = re.compile(r"It (?:began with|stayed with) (.+?)(?: and moved to .+)?\.$")
SENTENCE_CHARACTERS = 300
READ_CHARACTERS = 3000
UNRESOLVED_SHOWN = 3
ASSISTANT_WEIGHT = 0.3
REPEAT_DISCOUNT = 0.3


@dataclass(frozen=True)
class Sentence:
    place: int
    shown: str
    words: frozenset[str]
    weight: float


def summarise(previous: Digest, lines: Sequence[Line], policy: SummariesPolicy) -> Digest:
    earlier = [row.partition(": ")[2] for row in previous.narrative.splitlines()]
    themes = themes_in(lines, policy, also=[*earlier, *(f"the {t}" for t in previous.themes)])
    journey, unresolved = _journey(previous, lines), _unresolved(previous, lines)
    room = policy.tokens - count_tokens(" ".join([*themes, journey, *unresolved]))
    narrative = "\n".join(sentence.shown for sentence in _pick(_sentences(previous, lines), room))
    return Digest(narrative, themes, journey, unresolved)


def themes_in(
    lines: Sequence[Line], policy: SummariesPolicy, also: Sequence[str] = ()
) -> list[str]:
    """From people's words alone, since an assistant's replies repeat what it has recalled."""
    texts = [line.text[:READ_CHARACTERS] for line in lines if line.from_person]
    return themes_of([*also, *texts], limit=policy.themes, names={line.speaker for line in lines})


def _split(text: str) -> list[str]:
    parts = split_sentences(text[:READ_CHARACTERS])
    return [p if len(p) <= SENTENCE_CHARACTERS else p[:SENTENCE_CHARACTERS] + "…" for p in parts]


def _sentences(previous: Digest, lines: Sequence[Line]) -> list[Sentence]:
    found = [(row, row.partition(": ")[2] or row, 1.0) for row in previous.narrative.splitlines()]
    for line in lines:
        weight = 1.0 if line.from_person else ASSISTANT_WEIGHT
        for text in _split(line.text):
            shown = f"{line.day.isoformat()} {line.speaker}: {text}"
            found.append((shown, text, weight / 2 if text.endswith("?") else weight))
    return [
        Sentence(place, shown, frozenset(key for key, _, _ in content_words(text)), weight)
        for place, (shown, text, weight) in enumerate(found)
    ]


def _pick(sentences: list[Sentence], room: int) -> list[Sentence]:
    """Greedily, and a word counts for less each time that a chosen sentence has it."""
    counts = Counter(word for sentence in sentences for word in sentence.words)
    worth = {word: 1 + math.log(count) for word, count in counts.items()}

    def score(sentence: Sentence) -> tuple[float, int]:
        total = sum(worth[word] for word in sorted(sentence.words))
        return sentence.weight * total / math.sqrt(len(sentence.words)), sentence.place

    left, chosen = list({s.words: s for s in sentences if s.words}.values()), []
    while left:
        best = max(left, key=score)
        left.remove(best)
        if (cost := count_tokens(best.shown) + 1) > room:
            break
        room -= cost
        chosen.append(best)
        worth |= {word: worth[word] * REPEAT_DISCOUNT for word in best.words}
    return sorted(chosen, key=lambda sentence: sentence.place)


def _journey(previous: Digest, lines: Sequence[Line]) -> str:
    emotions = [line.emotion for line in lines if line.from_person and line.emotion]
    if not emotions:
        return previous.emotional_journey
    began = JOURNEY.match(previous.emotional_journey)
    first, last = began[1] if began else emotions[0], emotions[-1]
    return (
        f"It stayed with {last}."
        if first == last
        else f"It began with {first} and moved to {last}."
    )


def _unresolved(previous: Digest, lines: Sequence[Line]) -> list[str]:
    """What people said was open. Words cannot show it closing, so only the latest few stay."""
    found = list(previous.unresolved_topics)
    for text in (text for line in lines if line.from_person for text in _split(line.text)):
        plain = text.casefold().replace("’", "'")
        if cue := next((cue for cue in LISTS["unresolved"] if cue in plain), None):
            words = [word for _, word, _ in content_words(plain.replace(cue, " "))]
            found += [" ".join(words[:4])] if words else []
    return list(dict.fromkeys(found))[-UNRESOLVED_SHOWN:]
