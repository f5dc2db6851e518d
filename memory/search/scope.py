"""What some readers may search. Every later statement is confined to these audiences."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from conversations.audiences import ANY_READERS, Readers
from conversations.models import Audience
from core.models import EmbeddingModel
from core.prepared import Prepared
from memory.search.corpora import Corpus
from memory.search.names import Speaker, words_of
from memory.search.statements import fetch, statement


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
        **readers.params,
        "model": model and model.pk,
        "text": text,
        "words": words_of(text),
    }
    [(shelves, speakers)] = fetch(_sql(), values)
    return Scope([Shelf(*row) for row in shelves or ()], [Speaker(*row) for row in speakers or ()])


@cache
def _sql() -> str:
    visible = Audience.objects.visible_to(ANY_READERS).values_list("pk", "people")
    return statement("scope").format(visible=Prepared(visible).sql)
