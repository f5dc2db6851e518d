"""Gathers the candidates of one corpus, and all that ranking needs of them, in one statement."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone

import numpy as np
from django.db.models import Q

from core.embeddings.calibration import Calibration
from core.language.dates import Period
from core.models import EmbeddingModel
from memory.search.corpora import Corpus
from memory.search.cues import Cues
from memory.search.effort import Effort
from memory.search.evidence import LEAST_QUERY_RARITY, LONGEST_MENTION, UNSEEN_TEXTS, leeway
from memory.search.filters import as_sql
from memory.search.pool import Pool, PoolRow
from memory.search.scope import Shelf
from memory.search.statements import fetch, statement


@dataclass(frozen=True)
class Probe:
    """A query in the form that the database compares."""

    text: str
    cues: Cues
    model: EmbeddingModel | None
    vector: str | None
    """None if the embedder is down, or cannot read the query."""
    utc_offset: timedelta
    embedder_down: bool

    @property
    def calibration(self) -> Calibration:
        return self.model.calibration if self.model else Calibration(0, 1)


def gather(
    corpus: Corpus, shelves: list[Shelf], probe: Probe, condition: Q, effort: Effort
) -> Pool:
    size = sum(shelf.size for shelf in shelves)
    wanted, filters = as_sql(corpus, condition)
    names = {"corpus": corpus.name, "wanted": wanted}
    sql = (statement("nominees") + "\n" + statement(f"{corpus.name}_pool")).format(
        # Sorting first lets a filter stop early. With no filter, picking the best is cheaper.
        presort="ORDER BY words DESC, id DESC OFFSET 0" if condition else "",
        closest=_closest(shelves, probe, names),
        texts=corpus.texts._meta.db_table,
        time=corpus.time_field,
        **names,
    )
    rows = fetch(sql, _values(shelves, probe, size) | vars(effort) | filters, effort.vectors_read)
    frequencies: dict[str, int] = next((row[-1] for row in rows if row[-1]), {})
    return Pool([PoolRow(*row[:-1]) for row in rows], size, frequencies)


def _closest(shelves: list[Shelf], probe: Probe, names: dict[str, str]) -> str:
    if probe.model is None or probe.vector is None:
        return "SELECT 0::bigint AS id, 0 AS distance WHERE false"
    indexed = [
        statement("closest_indexed").format(
            audience=shelf.audience_id, model=probe.model.pk, width=probe.model.dimensions, **names
        )
        for shelf in shelves
        if shelf.indexed
    ]
    parts = [statement("closest_exact").format(**names), *indexed]
    return " UNION ALL ".join(f"({part})" for part in parts)


def _values(shelves: list[Shelf], probe: Probe, size: int) -> dict[str, object]:
    at_zero, at_one = probe.calibration.scale(np.array([0.0, 1.0])).tolist()
    return {
        "audiences": [shelf.audience_id for shelf in shelves],
        "small_audiences": [shelf.audience_id for shelf in shelves if not shelf.indexed],
        "size": size + UNSEEN_TEXTS + 1,
        "text": probe.text.strip(),
        "terms": list({*probe.cues.terms, *probe.cues.name_terms}),
        "topic_terms": list(probe.cues.terms),
        "periods": json.dumps([_bounds(p, probe) for p in probe.cues.periods], default=str),
        "model": probe.model and probe.model.pk,
        "vector": probe.vector,
        "offset": probe.utc_offset,
        "least_rarity": LEAST_QUERY_RARITY,
        "at_zero_cosine": at_zero,
        "per_cosine": at_one - at_zero,
        "day_alone": int(not probe.cues.has_topic),
    }


def _bounds(period: Period, probe: Probe) -> dict[str, date]:
    before, after = map(int, leeway(probe.cues))
    since, until = _shift(period.first, -max(before - 1, 0)), _shift(period.last, after + 1)
    return {
        "first": period.first,
        "last": period.last,
        "earliest": _shift(period.first, -LONGEST_MENTION),
        "said_from": datetime.combine(since, time(), timezone(probe.utc_offset)),
        "said_until": datetime.combine(until, time(), timezone(probe.utc_offset)),
    }


def _shift(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))
