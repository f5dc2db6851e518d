"""Reads what a memo would mislead without: later words, and what it replaced."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, Field, Func, OuterRef, QuerySet

from context.curation.gate import Gate
from context.retrieval.candidates import Candidate, LaterWords
from context.retrieval.recallable import vetoed_memos
from context.turn.turn import Turn
from conversations.audiences import ANY_READERS
from core.prepared import AnyOf, Param, prepared
from memory.models import LaterLink, Memo, Reinforcement

LINKS_SHOWN, CHARACTERS = 3, 500


def later_words(
    turn: Turn, shown: Sequence[Candidate], gate: Gate
) -> dict[Candidate, list[LaterWords]]:
    """For each memo, and each message that one was made from, its last links, oldest first."""
    memos = {c.item.pk: c for c in shown if c.is_memo}
    messages = {c.item.pk: c for c in shown if not c.is_memo}
    if not shown:
        return {}
    rows = _links().all(
        **turn.readers.params, memos=list(memos), messages=list(messages), now=turn.now
    )
    barred = _barred(turn, [message for _, _, message, *_ in rows])
    found: dict[Candidate, dict[int, LaterWords]] = defaultdict(dict)
    for memo, sources, message, name, id, *fields in rows:
        words = LaterWords(message, name or id or "", *fields)
        if message in barred or not _may_quote(turn, words, gate):
            words = replace(words, text="")
        for candidate in filter(None, [memos.get(memo), *map(messages.get, sources)]):
            if turn.message is None or message != turn.message.pk:
                found[candidate][message] = words
    return {candidate: [*links.values()][-LINKS_SHOWN:] for candidate, links in found.items()}


def replaced_texts(turn: Turn, shown: Sequence[Candidate], gate: Gate) -> dict[Candidate, str]:
    """ "doc bumped it to 30" means little without the memo that it replaced."""
    raw = {c.item.pk: c for c in shown if c.is_memo and getattr(c.memo, "verbatim", False)}
    if not raw:
        return {}
    ended = Memo.objects.visible_to(turn.readers).filter(superseded_by__in=raw)
    rows = ended.exclude(pk__in=vetoed_memos(turn)).order_by("held_until", "pk")
    return {
        raw[successor]: text
        for successor, text in rows.values_list("superseded_by", "text")
        if len(text) <= CHARACTERS and gate.may_quote(text)
    }


def _may_quote(turn: Turn, words: LaterWords, gate: Gate) -> bool:
    is_here = turn.session is not None and words.session == turn.session.external_id
    return (is_here or turn.switches.cross_session_recall) and gate.may_quote(words.text)


def _barred(turn: Turn, messages: list[int]) -> set[int]:
    if not messages:
        return set()
    anchors = Reinforcement.objects.filter(memo__in=vetoed_memos(turn), message__in=messages)
    return set(anchors.values_list("message", flat=True))


@prepared
def _links() -> QuerySet[LaterLink, Any]:
    stated = Reinforcement.objects.filter(AnyOf(F("message"), Param("messages")))
    # As one array, so that links are found by their index. An OR would read them all.
    sourced = ArraySubquery(stated.values("memo"))
    memos = Func(sourced, Param("memos"), function="array_cat", output_field=Field())
    active = Memo.objects.visible_to(ANY_READERS).active()
    return (
        LaterLink.objects.visible_to(ANY_READERS)
        .filter(
            AnyOf(F("memo"), memos),
            memo__in=active,
            message__at__lte=Param("now"),
        )
        .order_by("message__at", "message")
        .values_list(
            "memo",
            ArraySubquery(stated.filter(memo=OuterRef("memo")).values("message")),
            "message",
            "message__person__display_name",
            "message__person__external_id",
            "message__session__external_id",
            "message__external_id",
            "text",
            "message__at",
        )
    )
