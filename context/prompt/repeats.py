"""Finds the lines that another line makes needless, so that a prompt says each thing once."""

from collections.abc import Iterator, Sequence
from functools import cache

from context.prompt.lines import as_quoted
from context.retrieval.candidates import Candidate, Reason
from core.language.folding import fold
from memory.models import Memo
from memory.search.terms import each_term, terms

PLAIN_KINDS = (Memo.Kind.FACT, Memo.Kind.EVENT, Memo.Kind.NOTE)


def repeats(
    memos: Sequence[Candidate], said: dict[Candidate, str], *, keep_messages: bool
) -> Iterator[tuple[Candidate, Candidate]]:
    """Pairs of which the first says all that the second does. `said` is each message as shown."""
    in_exchanges = {half for c in said if c.question for half in (c, c.question)}
    by_key = {message.item.pk: message for message in said}
    for holder in () if keep_messages else (*memos, *said):
        for words in holder.later:
            later = by_key.get(words.pk)
            if (
                later
                and said[later] == as_quoted(words, holder)
                and _is_bare(later)
                and later not in in_exchanges
            ):
                yield holder, later
    terms_of = cache(lambda memo: set(terms(memo.text)))
    for message, text in said.items():
        may_go = not (keep_messages or message in in_exchanges or message.changes)
        for memo in memos:
            if memo.item.person_id != message.item.person_id or not _is_source(message, memo):
                continue
            if may_go and all(term in terms_of(memo) for term in each_term(message.text)):
                yield memo, message
            elif _is_plain(memo) and _words(memo.text) in _words(text):
                yield message, memo


def _is_bare(message: Candidate) -> bool:
    return not (message.later or message.changes)


def _is_source(message: Candidate, memo: Candidate) -> bool:
    stated = (memo.memo.held_from, memo.memo.last_reinforced_at)
    is_theirs = message.message.role == message.message.Role.USER
    return is_theirs and (message.message.at in stated or message.item.text == memo.text)


def _is_plain(memo: Candidate) -> bool:
    """Whether its line holds no more than its words and their date."""
    return (
        memo.reason in (Reason.RELEVANT, Reason.NEAREST)
        and memo.memo.kind in PLAIN_KINDS
        and memo.memo.reinforcement_count == 1
        and not memo.replaces
    )


def _words(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(".!")
