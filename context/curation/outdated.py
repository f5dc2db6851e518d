"""Says what has stopped being true in the old words that a prompt repeats.

memory/standing.py knows that. Here it is cut down to what this turn may quote.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Left

from context.curation.gate import Gate
from context.retrieval.change import EndedStatement
from context.retrieval.recallable import vetoed_memos
from context.turn.turn import Turn
from conversations.audiences import ANY_READERS
from conversations.models import Summary
from core.language.sentences import split_sentences
from core.prepared import Param, prepared
from memory.models import Memo
from memory.search.terms import terms
from memory.standing import Outdated, outdated_in

#: A message with more than these, or longer ones, is marked all the same.
CHANGES_QUOTED, CHARACTERS = 5, 500
ENDED_READ = 30


@dataclass(frozen=True)
class Changes:
    turn: Turn
    gate: Gate

    def in_messages(self, ids: list[int]) -> dict[int, list[EndedStatement]]:
        grouped = defaultdict(list)
        for outdated in outdated_in(ids, self.turn.readers, self.turn.now) if ids else ():
            grouped[outdated.message].append(outdated)
        return {pk: self._quotable(found)[:CHANGES_QUOTED] for pk, found in grouped.items()}

    def in_summary(self, summary: Summary, narrative: str) -> list[EndedStatement]:
        """A narrative keeps only some of what its messages said, and may reword it."""
        said = [set(terms(sentence)) for sentence in split_sentences(narrative)]
        sources = summary.sources.values_list("pk", flat=True)
        found = outdated_in(sources, self.turn.readers, self.turn.now)
        return self._quotable(o for o in found if any(_states(words, o) for words in said))

    def still_current(self, themes: list[str]) -> list[str]:
        """A theme has no room for a mark: "sesame allergy" would outlive "I have no allergy"."""
        if not themes:
            return []
        ended = _last_ended().all(**self.turn.readers.params, now=self.turn.now)
        gone = {term for old, new in ended for term in set(terms(old)).difference(terms(new or ""))}
        return [theme for theme in themes if gone.isdisjoint(terms(theme))]

    def _quotable(self, found: Iterable[Outdated]) -> list[EndedStatement]:
        changes = {self._change(o): o.memo.pk for o in found if 0 < len(o.text) <= CHARACTERS}
        if not changes:
            return []
        vetoed = vetoed_memos(self.turn).filter(pk__in=changes.values())
        hidden = set(vetoed.values_list("pk", flat=True))
        return [c for c, pk in changes.items() if pk not in hidden and self.gate.may_quote(c.text)]

    def _change(self, outdated: Outdated) -> EndedStatement:
        memo = outdated.memo
        shows_edit = outdated.edited and not memo.ended_at and len(memo.text) <= CHARACTERS
        return EndedStatement(
            text=outdated.text,
            person=memo.person.name if memo.person else "",
            until=outdated.since.astimezone(self.turn.at.tzinfo),
            edited_to=memo.text if shows_edit and self.gate.may_quote(memo.text) else "",
        )


@prepared
def _last_ended() -> QuerySet[Memo, Any]:
    ended = Memo.objects.visible_to(ANY_READERS).filter(held_until__lte=Param("now"))
    texts = Left("text", CHARACTERS), Left("superseded_by__text", CHARACTERS)
    return ended.order_by("-held_until").values_list(*texts)[:ENDED_READ]


def _states(words: set[str], outdated: Outdated) -> bool:
    """Most of its words, and one that its successor lacks."""
    own = set(terms(outdated.text))
    telling = own.difference(terms(outdated.successor)) or own
    return 2 * len(own & words) > len(own) and bool(telling & words)
