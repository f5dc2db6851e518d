"""What some readers may search. Every later statement is confined to these audiences."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from conversations.audiences import Readers
from conversations.models import Audience
from core.models import EmbeddingModel
from memory.search.corpora import Corpus
from memory.search.names import Speaker, words_of
from memory.search.statements import fetch, statement, subquery

# How many vectors HNSW keeps in view. Its default of 40 misses a seventh of the closest ten.
HNSW_BREADTH = 200


class Shelf(NamedTuple):
    """One audience's messages, or its memos."""

    audience_id: int
    corpus: str
    indexed: bool
    size: int


@dataclass(frozen=True)
class Scope:
    shelves: list[Shelf]
    speakers: list[Speaker]

    @property
    def size(self) -> int:
        return sum(shelf.size for shelf in self.shelves)

    @property
    def audience_ids(self) -> list[int]:
        return list({shelf.audience_id for shelf in self.shelves})

    def shelves_of(self, corpus: Corpus) -> list[Shelf]:
        return [shelf for shelf in self.shelves if shelf.corpus == corpus.name]


def read_scope(readers: Readers, text: str, model: EmbeddingModel | None) -> Scope:
    values = {
        "workspace": readers.workspace.pk,
        "model": model and model.pk,
        "text": text,
        "words": words_of(text),
        "breadth": str(HNSW_BREADTH),
    }
    [(shelves, speakers, _)] = fetch(_sql(readers), values)
    return Scope([Shelf(*row) for row in shelves or ()], [Speaker(*row) for row in speakers or ()])


@lru_cache(maxsize=256)
def _sql(readers: Readers) -> str:
    """Only the statement is kept, never its answer."""
    return statement("scope").format(visible=subquery(Audience.objects.visible_to(readers)))
