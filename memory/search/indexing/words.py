"""Writes and removes what word search reads, inside the transaction that changes the text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from django.db import connection

from conversations.models import Message, Person
from core.language.dates import Period, find_periods
from core.language.dates.periods import a_day
from memory.models import Memo
from memory.search.corpora import MEMOS, MESSAGES, Corpus
from memory.search.terms import term_weights, terms

QUESTION_MARKS = "?？؟"
# A date further in than this is not what a text is about.
DATED_CHARACTERS = 2000


@dataclass(frozen=True)
class IndexedText:
    id: int
    audience_id: int
    speaker_id: int | None
    text: str
    period: Period | None


def index_messages(*, messages: Sequence[Message]) -> None:
    unindex(corpus=MESSAGES, ids=[message.pk for message in messages if message.revision])
    _write(MESSAGES, [_of_message(message) for message in messages if not message.withheld])


def index_memos(*, memos: Sequence[Memo]) -> None:
    unindex(corpus=MEMOS, ids=[memo.pk for memo in memos])
    _write(MEMOS, [_of_memo(memo) for memo in set(memos)])


def unindex(*, corpus: Corpus, ids: Collection[int]) -> None:
    if ids:
        for table in (corpus.postings, corpus.vectors, corpus.entries):
            table.objects.filter(**{f"{corpus.name}__in": ids}).delete()


def memo_text(memo: Memo) -> str:
    """A query is compared with a memo's topics as well as its text."""
    said = set(terms(memo.text))
    topics = [topic for topic in memo.topics if not said.issuperset(terms(topic))]
    return f"{memo.text} ({', '.join(topics)})" if topics else memo.text


def _of_message(message: Message) -> IndexedText:
    speaker = message.person_id if message.role == Message.Role.USER else None
    period = _first_period(message.text, _local_day(message.at, message.person))
    return IndexedText(message.pk, message.audience_id, speaker, message.text, period)


def _of_memo(memo: Memo) -> IndexedText:
    period = _first_period(memo.text, _local_day(memo.held_from, memo.person))
    if memo.due_at:
        period = a_day(_local_day(memo.due_at, memo.person))
    return IndexedText(memo.pk, memo.audience_id, memo.person_id, memo_text(memo), period)


def _local_day(time: datetime, person: Person | None) -> date:
    return time.astimezone(person.zone if person else UTC).date()


def _first_period(text: str, today: date) -> Period | None:
    return next(iter(find_periods(text[:DATED_CHARACTERS], today)), None)


def _write(corpus: Corpus, documents: list[IndexedText]) -> None:
    if not documents:
        return
    entries = []
    table = corpus.postings._meta.db_table
    # A text has a row for each of its words, and COPY spares making a model instance of each.
    statement = f"COPY {table} ({corpus.name}_id, audience_id, term, weight) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for document in documents:
            found = terms(document.text)
            entries.append(_entry(corpus, document, len(found)))
            copy.write(_rows(document, term_weights(found)))
    corpus.entries.objects.bulk_create(entries)


def _rows(document: IndexedText, weights: dict[str, float]) -> str:
    """In COPY's text format. No term holds white space or a backslash, so none is escaped."""
    start = f"{document.id}\t{document.audience_id}\t"
    ends = {weight: f"\t{weight}\n" for weight in set(weights.values())}
    return "".join([start + term + ends[weight] for term, weight in weights.items()])


def _entry(corpus: Corpus, document: IndexedText, length: int) -> object:
    return corpus.entries(
        pk=document.id,
        audience_id=document.audience_id,
        speaker_id=document.speaker_id,
        length=length,
        asks=any(mark in document.text for mark in QUESTION_MARKS),
        first_day=document.period and document.period.first,
        last_day=document.period and document.period.last,
    )
