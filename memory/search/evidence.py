"""Measures each candidate against the query, one signal at a time.

No signal is scaled by the best or the mean score of a search, so a score means the same in every
search, and can be turned into a relevance.
"""

import numpy as np
from numpy.typing import NDArray

from core.embeddings.calibration import Calibration
from core.language.dates import Period
from memory.search.cues import Cues
from memory.search.pool import Pool, PoolRow

Column = NDArray[np.float64]

# In a handful of texts every word looks common, so rarity is judged as if there were more.
UNSEEN_TEXTS = 100
# A query of one everyday word cannot be matched in full.
LEAST_QUERY_RARITY = 6.0
FULL_LENGTH = 30
# People tell of a day in the week after it, and seldom long before.
DAYS_AFTER, DAYS_BEFORE = 7, 2
# "What did we talk about yesterday?" asks for what was said on that very day.
DAY_ALONE = 0.5
LONGEST_MENTION = 31
SAME_SUBJECT = 0.3
FEW_TEXTS = 150
OFF_TOPIC, ON_TOPIC = 0.2, 0.8
# "My" and "you said" point at a speaker less surely than a name does.
IMPLIED = 0.5
MOSTLY_ADDRESS = 0.03


def measure(
    pool: Pool, cues: Cues, calibration: Calibration, *, sittings: bool = False
) -> dict[str, Column]:
    rows = pool.candidates
    matches = _matches(pool, cues.terms, calibration)
    own = matches.sum(axis=1)
    before, after = _neighbours(rows)
    turns = (before, after, before[before], after[after])
    nearby = np.max([matches, *(matches[turn] for turn in turns)], axis=0).sum(axis=1)
    asked = np.array([row.asks for row in rows])[before]
    answer = np.maximum(matches[before] - matches, 0).sum(axis=1) * asked
    # A turn on another subject gains nothing by standing next to a match. Among few texts a
    # small loan would be enough to pass for relevant, and none is needed to be found.
    borrows = np.clip((own * min(pool.size / FEW_TEXTS, 1) + answer) / SAME_SUBJECT, 0, 1)
    stated = calibration.scale(np.array([row.statement_cosine for row in rows], dtype=float))
    sitting = _best_of_sitting(rows, matches) if sittings else own
    return {
        "meaning": matches[:, 0],
        "statement": np.fmax(stated - matches[:, 0], 0),
        "words": own - matches[:, 0],
        "nearby": own + (nearby - own) * borrows,
        "answer": answer,
        "sitting": own + (sitting - own) * borrows,
        "date": _date_match(rows, cues) * (_on_topic(nearby) if cues.has_topic else 1),
        "speaker": _speaker_match(pool, cues),
        "length": _centred(np.log1p([min(row.length, FULL_LENGTH) for row in rows])),
        "event": _centred(np.array([row.first_day is not None for row in rows], dtype=float)),
    }


def rarity(size: int, frequency: int) -> float:
    """BM25's inverse document frequency."""
    return float(np.log((max(size, frequency) + UNSEEN_TEXTS + 1) / (frequency + 0.5)))


def leeway(cues: Cues) -> tuple[float, float]:
    """How many days before and after a period a text may be said, and still tell of it."""
    return (DAYS_BEFORE, DAYS_AFTER) if cues.has_topic else (DAY_ALONE, DAY_ALONE)


def _matches(pool: Pool, terms: tuple[str, ...], calibration: Calibration) -> Column:
    """A row for each candidate: its closeness in meaning, then its share of each query term."""
    rarities = {term: rarity(pool.size, pool.frequencies.get(term, 0)) for term in terms}
    total = max(sum(rarities.values()), LEAST_QUERY_RARITY)
    columns = {term: column for column, term in enumerate(rarities, 1)}
    matches = np.zeros((len(pool.candidates), len(rarities) + 1))
    for index, row in enumerate(pool.candidates):
        for term, weight in (row.term_weights or {}).items():
            if term in columns:
                matches[index, columns[term]] = weight * rarities[term] / total
    cosines = np.array([row.cosine for row in pool.candidates], dtype=float)
    # Until a text has a vector, its words are the best guess at its meaning.
    matches[:, 0] = np.where(np.isnan(cosines), matches.sum(axis=1), calibration.scale(cosines))
    return matches


def _neighbours(rows: list[PoolRow]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where the turns before and after each row are. A row with none stands in for them."""
    places = {row.id: place for place, row in enumerate(rows)}
    before, after = np.arange(len(rows)), np.arange(len(rows))
    for place, row in enumerate(rows):
        if row.previous_id in places:
            before[place] = places[row.previous_id]
            after[before[place]] = place
    return before, after


def _best_of_sitting(rows: list[PoolRow], matches: Column) -> Column:
    """A sitting is one day of a session, because a session may run for years."""
    numbers: dict[object, int] = {}
    keys = [(row.session_id, row.day) if row.session_id else row.id for row in rows]
    sittings = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    best = np.full((len(numbers), matches.shape[1]), -np.inf)
    np.maximum.at(best, sittings, matches)
    return best.sum(axis=1)[sittings]


def _date_match(rows: list[PoolRow], cues: Cues) -> Column:
    match = np.zeros(len(rows))
    before, after = leeway(cues)
    for period in cues.periods:
        early = np.array([(period.first - row.day).days for row in rows]) / before
        late = np.array([(row.day - period.last).days for row in rows]) / after
        said = np.exp(-np.maximum(np.maximum(early, late), 0)) * cues.looks_back
        mentioned = np.array([_mentions(row, period) for row in rows])
        match = np.maximum(np.maximum(match, said), mentioned)
    return match


def _mentions(row: PoolRow, period: Period) -> bool:
    if row.first_day is None or row.last_day is None:
        return False
    longest = max(LONGEST_MENTION, (period.last - period.first).days)
    overlaps = row.first_day <= period.last and row.last_day >= period.first
    return overlaps and (row.last_day - row.first_day).days <= longest


def _on_topic(nearby: Column) -> Column:
    """The right day does not make a text about something else relevant."""
    return np.clip((nearby - OFF_TOPIC) / (ON_TOPIC - OFF_TOPIC), 0, 1)


def _speaker_match(pool: Pool, cues: Cues) -> Column:
    """A penalty for the wrong speaker: being the right one says nothing about the topic."""
    rows = pool.candidates
    if cues.wants_assistant:
        return np.array([row.by_assistant - 1.0 for row in rows]) * IMPLIED
    if not cues.speakers:
        return np.zeros(len(rows))
    # Others' words about the speaker count too, unless the name is mostly used to address them.
    often = MOSTLY_ADDRESS * (pool.size + UNSEEN_TEXTS)
    names = {term for term in cues.name_terms if pool.frequencies.get(term, 0) < often}
    wrong = [
        (row.by_assistant or row.speaker_id not in (None, *cues.speakers))
        and names.isdisjoint(row.term_weights or ())
        for row in rows
    ]
    return -np.array(wrong, dtype=float) * (1 if cues.name_terms else IMPLIED)


def _centred(values: Column) -> Column:
    """Short messages are at no disadvantage in a chat where all are short."""
    return values - values.mean()
