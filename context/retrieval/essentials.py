"""The few facts that any reply to a person may turn on, whatever their message says."""

import re
from functools import lru_cache

from django.db.models import Q, QuerySet

from context.retrieval import recallable
from context.retrieval.candidates import Candidate, Essential, Slot
from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.audiences import ANY_READERS
from core.language.folding import fold
from core.language.kinship import RELATIVES
from core.language.phrases import Phrases, phrase_lists
from core.language.sentences import split_sentences
from core.language.wordlists import read_table
from core.prepared import Param, prepared
from memory.models import Memo

_LISTS = read_table("context", "data/essentials.toml")
SORTS = {Essential(name): Phrases(words, loose=True) for name, words in _LISTS["sorts"].items()}
WORDS = phrase_lists(_LISTS["words"], loose=True)
KIN = [f"{word}{ending}" for word in RELATIVES for ending in ("", "s")]
OTHERS = Phrases([*WORDS["others"], *KIN], loose=True)
CLOSE = Phrases([*WORDS["close"], *KIN], loose=True)
NAMED_SUBJECT = re.compile(r"(?!It\b|That\b|There\b)([A-Z]\w+)(?:'s| is| has| was| takes| died)\b")

STATED = (Memo.Kind.FACT, Memo.Kind.EVENT, Memo.Kind.NOTE, Memo.Kind.NEED)
MOST_READ, LONGEST = 100, 600


def fetch_essentials(turn: Turn, depth: Depth) -> list[Candidate]:
    """Only for a person who reads alone, outside the stages, and lets earlier talk be recalled."""
    person = turn.alone
    if not (person and not turn.is_staged and turn.switches.cross_session_recall):
        return []
    names = frozenset(fold(f"{person.display_name} {person.external_id} user").split())
    return [
        Candidate(memo, Slot.MEMO, essential=sort)
        for memo in _likely().all(**turn.readers.params, person=person.pk)
        if (sort := sort_of(memo.text, memo.fact_type, names))
        and (sort.is_vital or depth.leaves_session)
    ]


@lru_cache(maxsize=4096)
def sort_of(text: str, fact_type: str, own_names: frozenset[str]) -> Essential | None:
    if len(text) > LONGEST:
        return None
    for sort, phrases in SORTS.items():
        for sentence in split_sentences(text):
            found = phrases.find(sentence)
            if sort == Essential.MEDICINE and not found and fact_type == Memo.FactType.HEALTH:
                found = None if WORDS["not_taken"].within(text) else WORDS["taking"].find(sentence)
            if found is None:
                continue
            named = NAMED_SUBJECT.match(sentence)
            another = bool(named and fold(named[1]) not in own_names)
            if sort == Essential.DEATH:
                if another or CLOSE.within(text) or fact_type == Memo.FactType.FAMILY:
                    return sort
            elif _is_their_own(fold(sentence)[: found.end()], opens_with_another=another):
                return sort
    return None


def _is_their_own(words: str, *, opens_with_another: bool) -> bool:
    """It is about whoever was named last: "my mum has asthma", "like my mum, I have asthma"."""
    own = max((found.start() for found in WORDS["oneself"].find_all(words)), default=-1)
    others = (found.start() for found in OTHERS.find_all(words))
    return own >= max(others, default=0 if opens_with_another else -1)


@prepared
def _likely() -> QuerySet[Memo]:
    """The database narrows them down by the same words, with allergies first."""
    listed = Q(text__iregex=_pattern([w for words in _LISTS["sorts"].values() for w in words]))
    taken = Q(fact_type=Memo.FactType.HEALTH, text__iregex=_pattern(_LISTS["words"]["taking"]))
    memos = recallable.usable_memos(ANY_READERS).filter(person=Param("person"), kind__in=STATED)
    return (
        memos.filter(listed | taken)
        .alias(allergy=Q(text__iregex=_pattern(_LISTS["sorts"]["allergy"])))
        .order_by("-allergy", "-last_reinforced_at", "-pk")[:MOST_READ]
    )


def _pattern(phrases: list[str]) -> str:
    return "|".join(
        r"\m" * (phrase.isascii() and phrase[0] != "*")
        + re.escape(phrase.strip("*")).replace("'", ".?")
        for phrase in phrases
    )
