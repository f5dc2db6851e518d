"""What takes a changed memo's place: a captured statement, a moved loop, or the person's words."""

from dataclasses import replace
from typing import Any

import regex

from conversations.models import Message
from memory.capture import Statement, describe
from memory.evolution.candidates import PLAIN_KINDS
from memory.evolution.changes.findings import replaces
from memory.evolution.changes.nearby import Pair
from memory.evolution.changes.passages import told_in
from memory.evolution.said import Said
from memory.evolution.threads import wording_sources
from memory.inference import effects
from memory.inference.passages import Passage
from memory.loops.moves import Loop, move_loop
from memory.models import Memo
from memory.search.terms import terms

LIKELY, SHORT = 0.6, 160
#: The message is known to replace the memo, so a statement of it need only lean that way.
LEANING = 0.3
NAME = regex.compile(r"(?<=[\w,] )\p{Lu}\p{Ll}+(?![^.!]*\?)")


def captured_successor(memo: Memo, message: Message, text: str) -> Memo | None:
    """The message's memo that says the change best, if one says it at all."""
    kinds = PLAIN_KINDS if memo.kind in PLAIN_KINDS else {memo.kind}
    made = Memo.objects.filter(reinforcements__message=message, kind__in=kinds).exclude(pk=memo.pk)
    known = set(terms(" ".join([memo.text, *(other.text for other in made)])))
    # "Howard has left" does not say that "Yuki has taken over".
    if len(text) <= SHORT and not known.issuperset(terms(" ".join(NAME.findall(text)))):
        return None
    scores = {other: _replaces(other.text, memo) for other in made}
    best = max(scores, key=scores.__getitem__, default=None)
    said = set(terms(text))
    is_all_of_it = best and said.issubset(terms(best.text))
    return best if best and (scores[best] >= LEANING or is_all_of_it) else None


def lacks_successor(pair: Pair, message: Message) -> bool:
    """The person's own words will not do if they are long, or would leave a loop with no time."""
    memo, text = pair.memo, pair.passage.text
    assert message.person
    at = message.at.astimezone(message.person.zone)
    loses_time = memo.due_at and not move_loop(Loop(memo.text, memo.due_at, memo.repeat), text, at)
    return bool(pair.passage.is_long or loses_time) and not captured_successor(memo, message, text)


def was_corrected(message: Message, text: str) -> bool:
    """An edited message is read again, and what someone has set aside must not return as news."""
    aside = message.reinforcements.exclude(outdated_at=None, memo__retired_at=None)
    said = set(terms(text))
    return any(said.issuperset(terms(row.statement)) for row in aside)


def new_successor(memo: Memo, message: Message, text: str) -> Said:
    """It is for the old memo's audience, as a wider one must not learn that there was one."""

    def said(statement: Statement, **fields: Any) -> Said:
        workspace, person = message.workspace, message.person
        return Said(workspace, statement, person, memo.audience, message.at, message, **fields)

    assert message.person
    at = message.at.astimezone(message.person.zone)
    inherited = {name: getattr(memo, name) for name in ("importance", "priority", "loop_type")}
    is_loop = memo.kind == Memo.Kind.OPEN_LOOP
    if is_loop and (loop := move_loop(Loop(memo.text, memo.due_at, memo.repeat), text, at)):
        moved = replace(describe(loop.text, at, memo.kind), **inherited)
        moved = replace(moved, due_at=loop.due_at, repeat=loop.repeat)
        return said(moved, leans_on=wording_sources(memo))
    own = replace(describe(_the_news(text, memo, message), at, memo.kind), **inherited)
    return said(replace(own, fact_type=memo.fact_type), memo_fields={"verbatim": True})


def _the_news(text: str, memo: Memo, message: Message) -> str:
    """Questions and what has a memo of its own are left out, unless the news is in them."""
    made = Memo.objects.filter(reinforcements__message=message, verbatim=False)
    kept = set(terms(" ".join(made.values_list("text", flat=True))))
    told = told_in(text)
    unkept = [sentence for sentence in told if not kept.issuperset(terms(sentence))]
    for news in map(" ".join, (unkept, told)):
        if news and (news == text or _replaces(news, memo) >= LIKELY):
            return news
    return text


def _replaces(text: str, memo: Memo) -> float:
    return replaces(effects(Passage(text), memo.text))
