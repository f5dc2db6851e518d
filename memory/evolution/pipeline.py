from collections import defaultdict

from django.db import transaction

from conversations.locks import lock_sources
from core.connections import release_connection
from memory.evolution.candidates import claim_of, find_candidates, match
from memory.evolution.commit import commit
from memory.evolution.encoding import encode
from memory.evolution.judge import Claim, Judgement, judge
from memory.evolution.said import Decision, MemoAction, Said
from memory.locks import lock_audience
from memory.models import Memo, Reinforcement

Judged = dict[tuple[int, str], Judgement]


def evolve(said: Said, *, local: bool = False) -> Decision:
    """The judge is slow, so it runs between locks; we commit once nothing unjudged turns up."""
    encoding = encode(said.statement.text)
    judged: Judged = {}
    while True:
        with transaction.atomic():
            if said.message and not lock_sources(said.message, *said.leans_on):
                return Decision(MemoAction.SKIP, None, "Its message was changed or withheld.")
            lock_audience(said.audience)
            if repeat := _already_counted(said):
                return repeat
            candidates = find_candidates(said, encoding)
            unjudged = {m: cosine for m, cosine in candidates.items() if _key(m) not in judged}
            if not unjudged:
                matches = [match(said, m, judged[_key(m)], candidates[m]) for m in candidates]
                return commit(said, encoding, matches, {memo.pk: memo for memo in candidates})
        release_connection()
        judged |= _judge(said, unjudged, local)


def _key(memo: Memo) -> tuple[int, str]:
    return memo.pk, memo.text


def _already_counted(said: Said) -> Decision | None:
    if said.message:
        anchors = Reinforcement.objects.filter(message=said.message, statement=said.statement.text)
        if anchor := anchors.first():
            return Decision(MemoAction.SKIP, anchor.memo, "This message already anchors the memo.")
    return said.receipt.redeem(said.workspace) if said.receipt else None


def _judge(said: Said, candidates: dict[Memo, float], local: bool) -> Judged:
    # An LLM may quote one candidate in its verdict on another, so each audience and subject is
    # judged apart.
    groups = defaultdict(list)
    for memo in candidates:
        groups[memo.source_audience_id, memo.person_id].append(memo)
    told = said.statement
    # With its pronouns filled in, a statement says more than its message did.
    from_talk = bool(said.message and not told.uses_turns)
    statement = Claim(told.text, told.kind, said.at, told.llm_written, from_talk)
    judged: Judged = {}
    for memos in groups.values():
        claims = [(claim_of(memo), candidates[memo]) for memo in memos]
        verdicts = judge(said.workspace, statement, claims, local=local)
        judged |= zip(map(_key, memos), verdicts, strict=True)
    return judged
