from contextlib import suppress
from datetime import UTC, timedelta

from django.utils import timezone

from conversations.audiences import Readers
from core.embeddings import active_model
from core.errors import Unavailable
from core.fallbacks import count_fallback
from core.language.folding import normalize
from core.models import EmbeddingModel
from core.policy.search import SearchWeights
from memory.search.candidates import Probe, gather
from memory.search.corpora import CORPORA, MESSAGES, Corpus
from memory.search.cues import read_cues
from memory.search.effort import Effort
from memory.search.filling import fill
from memory.search.filters import condition, searched_corpora
from memory.search.hits import load_hits
from memory.search.meaning import as_literal, embed_query
from memory.search.pool import Pool
from memory.search.query import Query, Results
from memory.search.ranking import Ranked, rank
from memory.search.scope import Scope, read_scope

# Of a longer query, only the start and the end are read.
QUERY_CHARACTERS = 4000


def search(readers: Readers, query: Query) -> Results:
    """The messages and memos that all the readers may see, best first."""
    model = _model()
    scope = read_scope(readers, _as_read(query.text), model)
    results = Results()
    if not scope.shelves:
        return results
    policy = readers.workspace.policy.search
    probe = make_probe(query, scope, model)
    best: list[tuple[Corpus, Ranked]] = []
    for corpus in searched_corpora(query):
        if shelves := scope.shelves_of(corpus):
            size = sum(shelf.size for shelf in shelves)
            effort = Effort.of(size=size, candidates=policy.candidates, limit=query.limit)
            pool = gather(corpus, shelves, probe, condition(corpus, query, readers), effort)
            ranked = _best_of(corpus, pool, probe, policy.weights, query)
            best += [(corpus, entry) for entry in ranked]
    if not query.limit_per_type:
        best = sorted(best, key=lambda pair: -pair[1].score)[: query.limit]
    for corpus in CORPORA.values():
        if ranked := [entry for source, entry in best if source is corpus]:
            results += load_hits(corpus, ranked, scope, probe.cues, query.as_of)
    results.sort(key=lambda hit: -hit.score)
    results.cues = probe.cues
    if probe.embedder_down:
        results.degraded = ["embedder"]
        count_fallback(readers.workspace, step="search", cause="The embedder did not answer.")
    return results


def make_probe(query: Query, scope: Scope, model: EmbeddingModel | None) -> Probe:
    asker = query.person
    now = (query.at or query.as_of or timezone.now()).astimezone(asker.zone if asker else UTC)
    asker_id = asker.pk if asker else None
    cues = read_cues(_as_read(query.text), now.date(), scope.speakers, asker_id)
    vector, embedder_down = None, True
    if model:
        with suppress(Unavailable):
            if model.reads(cues.topic):
                vector = as_literal(embed_query(cues.topic, model))
            embedder_down = False
    offset = now.utcoffset() or timedelta()
    return Probe(query.text, cues, model, vector, offset, embedder_down)


def _best_of(
    corpus: Corpus, pool: Pool, probe: Probe, weights: SearchWeights, query: Query
) -> list[Ranked]:
    if query.room is None or corpus is not MESSAGES:
        return rank(pool, probe.cues, probe.calibration, weights, query.limit)
    ranking = rank(pool, probe.cues, probe.calibration, weights, None, own_words_first=True)
    return fill(ranking, limit=query.limit, room=query.room)


def _model() -> EmbeddingModel | None:
    """None if the embedder has never answered, and so has no row yet."""
    with suppress(Unavailable):
        return active_model()
    return None


def _as_read(text: str) -> str:
    """Full-width letters become plain ones, which can make a text longer."""
    return _shortened(normalize("NFKC", _shortened(text)))


def _shortened(text: str) -> str:
    half = QUERY_CHARACTERS // 2
    return text if len(text) <= QUERY_CHARACTERS else f"{text[:half]} {text[-half:]}"
