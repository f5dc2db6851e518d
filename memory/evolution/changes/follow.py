"""Compares a message with the memos that it could change, in whichever order the two arrive."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import regex
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from pgvector.django import CosineDistance

from conversations.models import Audience, Message
from core.embeddings import active_model
from core.language import is_english
from core.language.sentences import split_sentences
from core.prepared import Param, prepared
from memory.evolution.changes.apply import apply_findings
from memory.evolution.changes.findings import (
    FAINT,
    SURE,
    SURE_OF_A_REPLY,
    UNSURE,
    Finding,
    Outcome,
    outcome_of,
    replaces,
)
from memory.evolution.changes.foreign import link_by_nearness
from memory.evolution.changes.llm import second_opinion
from memory.evolution.changes.nearby import Pair, nearest_pairs, standing_for_successors
from memory.evolution.changes.news import newsworthiness
from memory.evolution.changes.passages import (
    COMMON_KINDS,
    as_read_for,
    leaned_on,
    passages_in,
    told_in,
)
from memory.exchange import Exchange, exchange_of
from memory.inference import effects
from memory.inference.cues import ends_a_series
from memory.inference.passages import Effect
from memory.models import AnchorVector, Memo

#: The model reads the few nearest memos, of those within a margin of the nearest.
FIRST_PAIRS, MOST_PAIRS, MARGIN = 2, 5, 0.3
#: Of those that are as far as any text, it reads only the first: "EDF" is nothing like "Octopus".
LEAST_NEARNESS = 0.05
MOST_LINKS = 2
#: How like news a passage must sound to be read at all, to end a memo, and to meet them all.
WORTH_READING, WORTH_BELIEVING, WORTH_SEEKING = 0.25, 0.55, 0.85
#: Of a long passage, one sentence must show the change by itself, and this surely.
SECONDED = 0.8
POINTS_BACK = regex.compile(r"(?i)(?:\w+\W+){0,2}(?:hes?|shes?|its?|thats?|they(?:re)?)\b")
#: Of the messages that overtook a memo, this many are read against it, if they are this near.
OVERTAKERS, OVERTAKER_NEARNESS = 3, 0.3


def changeable_by(message: Message) -> QuerySet[Memo]:
    """Active memos from before it: the speaker's own, and the notes and agreements they may see."""
    return _changeable(**_circumstances(message))


def newest_memo(message: Message) -> int:
    found = _newest().first(**_circumstances(message))
    return found[0] if found else 0


def find_changes(
    exchange: Exchange, among: QuerySet[Memo], *, local: bool = False
) -> list[Finding]:
    """Call it outside any transaction, unless `local` keeps it from asking the LLM."""
    message, passages = exchange.message, passages_in(exchange)
    if english := is_english(message.text):
        passages = [passage for passage in passages if newsworthiness(passage) >= WORTH_READING]
    earlier = leaned_on(exchange) if any(passage.before for passage in passages) else ()
    ranked = standing_for_successors(nearest_pairs(among, passages, earlier))
    pairs = [pair for pair in ranked if _came_before(pair.memo, message)]
    if not english:
        return link_by_nearness(pairs)
    findings = [found for pair in _nearest(pairs) if (found := _either_way(pair, message))]
    findings.sort(key=lambda finding: -finding.confidence)
    if not local:
        findings = second_opinion(exchange, findings)
    findings = [f for f in findings if f.outcome is not Outcome.LINK or f.confidence >= UNSURE]
    links = [finding for finding in findings if finding.outcome is Outcome.LINK]
    return [finding for finding in findings if finding not in links[MOST_LINKS:]]


def close_finished(exchange: Exchange) -> None:
    """Only close what it reports done: a withheld message's words may make no memo or link."""
    items = changeable_by(exchange.message).filter(state=Memo.State.ACTIVE)
    findings = find_changes(exchange, items, local=True)
    apply_findings(exchange.message, [f for f in findings if f.outcome is Outcome.CLOSE])


def catch_up(memos: Iterable[Memo]) -> None:
    """Later messages may have been read before these memos were made, as in an import."""
    for memo in memos:
        for message in _overtakers(memo):
            among = changeable_by(message).filter(pk=memo.pk)
            catch_up(apply_findings(message, find_changes(exchange_of(message), among, local=True)))


def _circumstances(message: Message) -> dict[str, Any]:
    return {
        "workspace": message.workspace_id,
        "person": message.person_id,
        "people": [message.person_id or 0],
        "at": message.at,
        "scope": message.scope or None,
    }


def _changeable(workspace: Any, person: Any, people: Any, at: Any, scope: Any) -> QuerySet[Memo]:
    seen = Audience.objects.including(workspace, people)
    holds = Q(status=Memo.Status.ACTIVE, closed_at=None, last_reinforced_at__lte=at)
    explains = Q(superseded_by__verbatim=True, superseded_by__status=Memo.Status.ACTIVE)
    memos = Memo.objects.filter(Q(person=person) | Q(kind__in=COMMON_KINDS))
    return memos.filter(holds | explains, audience__in=seen).in_scope(scope)


@prepared
def _newest() -> QuerySet[Memo, Any]:
    memos = _changeable(*map(Param, ("workspace", "person", "people", "at", "scope")))
    return memos.values("workspace").annotate(newest=Max("pk")).values_list("newest")


def _came_before(memo: Memo, message: Message) -> bool:
    if memo.last_reinforced_at != message.at:
        return memo.last_reinforced_at < message.at
    # Messages of one instant were said in the order in which they were stored.
    return not memo.reinforcements.filter(said_at=message.at, message__gte=message.pk).exists()


def _nearest(pairs: Sequence[Pair]) -> list[Pair]:
    looks = [pair.nearness for pair in pairs if not pair.just_said]
    best = max(looks, default=0)
    least = min(best, max(LEAST_NEARNESS, best - MARGIN))
    near = [pair for pair in pairs if pair.just_said or pair.nearness >= least][:MOST_PAIRS]
    further = near[FIRST_PAIRS:]
    return near[:FIRST_PAIRS] + [p for p in further if newsworthiness(p.passage) >= WORTH_SEEKING]


def _either_way(pair: Pair, message: Message) -> Finding | None:
    """An unrelated turn just before can hide a change, so the words are also read without it."""
    found = _finding(pair, message)
    if found or not pair.passage.before or pair.just_said:
        return found
    alone = replace(pair.passage, before=())
    is_news = newsworthiness(alone) >= WORTH_READING
    return _finding(replace(pair, passage=alone), message) if is_news else None


def _finding(pair: Pair, message: Message) -> Finding | None:
    found = effects(as_read_for(pair.memo, pair.passage, message), pair.memo_text)
    sure = SURE_OF_A_REPLY if pair.just_said and pair.passage.is_short_reply else SURE
    outcome, confidence = outcome_of(found, pair.memo.kind, sure)
    if outcome is Outcome.RETRACT and pair.passage.is_long:
        outcome = Outcome.LINK
    if confidence >= FAINT and not _holds_alone(pair, message):
        if not POINTS_BACK.match(pair.passage.text):
            return None
        outcome = Outcome.LINK
    if outcome in (Outcome.REPLACE, Outcome.RETRACT) and not _is_borne_out(pair, message, outcome):
        outcome = Outcome.LINK
    if pair.memo.repeat and (called_off := found[Effect.DONE] + found[Effect.FORGET]) >= SURE:
        # Doing a thing once does not end a series, and only "stop" and the like do.
        return (
            Finding(pair, Outcome.CLOSE, called_off) if ends_a_series(pair.passage.text) else None
        )
    return Finding(pair, outcome or Outcome.LINK, confidence) if confidence >= FAINT else None


def _holds_alone(pair: Pair, message: Message) -> bool:
    """The model is apt to take any news for a correction of what was said just before."""
    if not pair.passage.before or pair.passage.is_short_reply:
        return True
    alone = as_read_for(pair.memo, replace(pair.passage, before=()), message)
    return outcome_of(effects(alone, pair.memo_text), pair.memo.kind)[1] >= UNSURE


def _is_borne_out(pair: Pair, message: Message, outcome: Outcome) -> bool:
    """The model errs most on talk and questions round a memo, where no one sentence ends it."""
    passage = pair.passage
    if outcome is Outcome.REPLACE and newsworthiness(passage) < WORTH_BELIEVING:
        return False
    sentences, told = list(split_sentences(passage.text)), told_in(passage.text)
    if not passage.is_long:
        if len(told) in (0, len(sentences)):
            return True
        sentences.insert(0, " ".join(told))
    parts = (replace(passage, text=sentence) for sentence in sentences)
    found = (effects(as_read_for(pair.memo, part, message), pair.memo_text) for part in parts)
    return any(replaces(each) + each[Effect.WRONG] >= SECONDED for each in found)


def _overtakers(memo: Memo) -> list[Message]:
    """The nearest later messages that have been read, and the next one, which may say only "it"."""
    made_after = memo.reinforcements.filter(said_at=OuterRef("at"), message__gte=OuterRef("pk"))
    later = Message.objects.filter(
        ~Exists(made_after),
        Q(audience=memo.audience_id) if memo.kind in COMMON_KINDS else Q(person=memo.person_id),
        at__gte=memo.last_reinforced_at,
        withheld=False,
        capture__isnull=False,
    )
    if (following := later.order_by("at", "pk").values_list("pk", flat=True).first()) is None:
        return []
    model = active_model()
    anchor = AnchorVector.objects.filter(reinforcement__memo=memo, model=model)
    distance = Min(
        CosineDistance("vectors__embedding", anchor.values("embedding")[:1]),
        filter=Q(vectors__model=model),
        default=0.0,
    )
    ranked = later.values("pk").annotate(distance=distance).order_by("distance")
    near = [
        pk
        for pk, apart in ranked.values_list("pk", "distance")[:OVERTAKERS]
        if model.calibration.scale(1 - apart) >= OVERTAKER_NEARNESS
    ]
    messages = Message.objects.filter(pk__in=[following, *near]).order_by("at", "pk")
    return list(messages.select_related("workspace", "session", "person", "audience"))
