"""Says why a memo was in a prompt or was not.

A candidate carries its own reason. Any other memo was never fetched, so the rules of
context/retrieval/recallable.py are gone through again here, for that one memo.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.utils.formats import date_format

from context.retrieval.candidates import Reason
from context.retrieval.recallable import AGREED
from context.retrieval.standing import TO_HONOUR
from context.turn.setting import Setting
from core.errors import Unavailable
from memory.models import Memo, MemoChange
from operations.admin.inspector.findings import InspectedItem
from operations.admin.inspector.occasions import Occasion
from operations.admin.memos.finding import by_meaning, by_words
from operations.templatetags.cells import readers

Action, Status = MemoChange.Action, Memo.Status
STATUS_AFTER: dict[str, str] = {
    Action.SUPERSEDED: Status.SUPERSEDED,
    Action.ARCHIVED: Status.ARCHIVED,
    Action.RESTORED: Status.ACTIVE,
}
BY_RANK = (Reason.IRRELEVANT, Reason.OVER_LIMIT)
ANSWERED = 5


@dataclass(frozen=True)
class Answer:
    memo: Memo
    used: bool
    reasons: list[str]


def answers(question: str, occasion: Occasion, findings: Sequence[InspectedItem]) -> list[Answer]:
    """For the few memos, of any audience or status, that the question names by id or by words."""
    memos = occasion.workspace.memos.order_by("-pk")
    keys = [*memos.filter(external_id=question).values_list("pk", flat=True)]
    # Among many people's memos, the speaker's own are the likely ones.
    pools = [memos.filter(person=occasion.speaker), memos]
    keys = keys or [key for pool in pools for key in by_words(pool, question)]
    with suppress(Unavailable):
        keys = keys or [key for pool in pools for key in by_meaning(pool, question)]
    keys = list(dict.fromkeys(keys))[:ANSWERED]
    found = memos.select_related("audience").in_bulk(keys)
    return [answer_for(found[key], occasion, findings) for key in keys if key in found]


def answer_for(memo: Memo, occasion: Occasion, findings: Sequence[InspectedItem]) -> Answer:
    ranked = [finding for finding in findings if isinstance(finding.item, Memo)]
    ranked.sort(key=lambda finding: -finding.score)
    for place, finding in enumerate(ranked, 1):
        if finding.item == memo:
            rank = f"Its score of {finding.score:.2f} puts it at {place} of {len(ranked)}."
            why = [f"{finding.why}.", *([rank] if finding.reason in BY_RANK else [])]
            return Answer(memo, finding.kept, why)
    if _came_later(memo, occasion):
        return Answer(memo, False, ["It was made after this turn."])
    reasons = [*_status(memo, occasion), *_barriers(memo, occasion)] or [*_rank(memo, occasion)]
    edits = memo.history.filter(action=Action.EDITED)
    if occasion.built_at and edits.filter(at__gt=occasion.built_at).exists():
        reasons.append(
            "It has been edited since, so its words, audience or scope may have differed."
        )
    return Answer(memo, False, reasons)


def _came_later(memo: Memo, occasion: Occasion) -> bool:
    if occasion.built_at:
        return memo.created_at > occasion.built_at
    return occasion.is_replay and memo.held_from >= occasion.at


def _status(memo: Memo, occasion: Occasion) -> Iterator[str]:
    status = memo.status
    moves = memo.history.filter(action__in=STATUS_AFTER).order_by("at", "pk")
    if occasion.built_at and moves.filter(at__gt=occasion.built_at).exists():
        last = moves.filter(at__lte=occasion.built_at).last()
        status = STATUS_AFTER[last.action] if last else Status.ACTIVE
    if memo.expires_at and memo.expires_at <= occasion.at:
        yield f"It expired on {date_format(memo.expires_at, 'j M Y')}."
    elif status != Status.ACTIVE:
        yield f"It {'was' if occasion.built_at else 'is'} {status}."


def _barriers(memo: Memo, occasion: Occasion) -> Iterator[str]:
    if occasion.setting and occasion.readers:
        if not memo.audience.covers(occasion.readers):
            yield (
                f"Its audience is {readers(memo.audience)}, "
                f"and the reply is read by {readers(occasion.readers)}."
            )
        yield from _scope_and_switches(memo, occasion, occasion.setting)
    if not (occasion.depth.leaves_session or _stands(memo)):
        yield f"The turn's depth is {occasion.depth}, at which memos are not searched."


def _scope_and_switches(memo: Memo, occasion: Occasion, setting: Setting) -> Iterator[str]:
    is_instruction = memo.kind == Memo.Kind.INSTRUCTION
    if memo.scope and memo.scope != setting.scope and (setting.scope or is_instruction):
        asked = f"the turn's is “{setting.scope}”" if setting.scope else "the turn names none"
        yield f"Its scope is “{memo.scope}”, and {asked}."
    present = [None, *(setting.readers or ()), occasion.speaker and occasion.speaker.pk]
    if is_instruction and memo.person_id not in present:
        yield "It is the instruction of someone who neither speaks nor is a named reader."
    if memo.kind in AGREED and not setting.remember_agreements:
        yield "Someone at this turn has switched off remembering agreements."
    said_here = memo.reinforcements.filter(message__session__in=[occasion.session])
    if not (setting.cross_session_recall or _stands(memo) or said_here.exists()):
        yield "Someone at this turn has switched off recall across sessions."


def _rank(memo: Memo, occasion: Occasion) -> Iterator[str]:
    if memo.state == Memo.State.DONE:
        yield "It is done, so it goes in only if it matches the message."
    elif memo.due_at:
        yield "It was neither due soon nor lately overdue."
    if occasion.setting and not occasion.setting.text:
        yield "There was no message to match, and other memos are more recent."
    elif "embedder" in occasion.degraded:
        yield "The embedder was down, and by words alone it ranked too low to be considered."
    else:
        yield "Search ranked it too low for it to be considered."
    if occasion.setting is None:
        yield "Or its audience or a switch kept it out: this trace is too old to have kept them."


def _stands(memo: Memo) -> bool:
    is_medicine = memo.loop_type == Memo.LoopType.MEDICATION
    return memo.pinned or is_medicine or memo.kind in TO_HONOUR
