"""Finds the other half of an exchange: a short answer's question, and a question's answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, Q

from context.retrieval.aim import Aim
from context.turn.cues import is_question
from context.turn.turn import Turn
from conversations.models import Message, Session
from memory.search import Hit, as_hits

SHORT_ANSWER, BARE_QUESTION, LONG = 60, 120, 400
# Long answers are mostly advice, and only the best matches are worth theirs.
WITH_LONG_ANSWERS = dict.fromkeys(Aim, 2) | {Aim.HISTORY: 6, Aim.ADVICE: 0}
BEST = 3


@dataclass(frozen=True)
class Halves:
    questions: dict[Hit, Hit]
    answers: dict[Hit, Hit]


def other_halves(turn: Turn, hits: Sequence[Hit], aim: Aim, recallable: Q) -> Halves:
    """`hits` are messages, best first."""
    placed = list(enumerate(hits))
    questions = {hit: other for n, hit in placed if (other := _question_of(hit, n))}
    answers = {hit: other for n, hit in placed if (other := _answer_to(hit, n, aim))}
    return Halves(questions, answers | _answers_in_threads(turn, hits[:BEST], recallable))


def _question_of(hit: Hit, place: int) -> Hit | None:
    """Alone, "penicillin" reads like a medicine that someone takes. `place` is the hit's rank."""
    if (before := hit.before) is None:
        return None
    if len(hit.item.text) <= SHORT_ANSWER and is_question(before.excerpt or before.item.text):
        return before
    return before if place < BEST and not _is_persons(hit) and _is_persons(before) else None


def _answer_to(hit: Hit, place: int, aim: Aim) -> Hit | None:
    if (after := hit.after) is None:
        return None
    text = hit.item.text
    if len(after.item.text) > LONG:
        is_reply = is_question(text) or not _is_persons(after)
        return after if is_reply and place < WITH_LONG_ANSWERS[aim] else None
    if is_question(text):
        return after if place < BEST or len(text) <= BARE_QUESTION else None
    # A log or a document is pasted for the sake of the reply.
    return after if place < BEST and len(text) > LONG and not _is_persons(after) else None


def _answers_in_threads(turn: Turn, hits: Sequence[Hit], recallable: Q) -> dict[Hit, Hit]:
    """In a channel the answer is in the question's thread, and the next turn is someone else's."""
    asked = {hit.item.pk: hit for hit in hits if _is_in_channel(hit) and is_question(hit.item.text)}
    if not asked:
        return {}
    replies = Message.objects.recallable_by(turn.readers).filter(
        recallable, ~Q(person=F("session__branched_from__person")) | ~Q(role=Message.Role.USER)
    )
    first = (
        replies.filter(session__branched_from__in=asked)
        .annotate(root=F("session__branched_from"))
        .order_by("root", "at", "pk")
        .distinct("root")
    )
    roots = {reply: vars(reply)["root"] for reply in first}
    return {asked[roots[hit.item]]: hit for hit in as_hits(list(roots))}  # type: ignore[index]


def _is_in_channel(hit: Hit) -> bool:
    session = hit.item.session if isinstance(hit.item, Message) else None
    return session is not None and session.kind == Session.Kind.CHANNEL


def _is_persons(hit: Hit) -> bool:
    return isinstance(hit.item, Message) and hit.item.role == Message.Role.USER
