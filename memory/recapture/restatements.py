"""Find messages that state a memo but still wait for capture, and would bring it back."""

import re
from functools import cache
from math import ceil

from django.db.models import Count

from conversations.models import Message
from memory.capture.local.classifier import embed
from memory.capture.prose import sentences
from memory.evolution.candidates import claim_of
from memory.evolution.judge import Claim, judge
from memory.evolution.plan import SAME
from memory.ingest import uncaptured
from memory.models import Memo
from memory.models.postings import MessagePosting
from memory.search.terms import terms

LEAST_SHARE = 0.5
#: The judge is slow, and the caller is waiting.
LEAST_COSINE, MOST_MESSAGES = 0.7, 100


def waiting_restatements(memo: Memo) -> dict[int, list[str]]:
    """Each such message's id, and its sentences that say what the memo says."""
    words = set(terms(memo.text))
    least = ceil(LEAST_SHARE * len(words))

    @cache
    def restates(sentence: str) -> bool:
        return len(words.intersection(terms(sentence))) >= least and _says(sentence, memo)

    found = {
        message.pk: list(filter(restates, sentences(message.text)))
        for message in _sharing_words(memo, words, least)
    }
    return {pk: said for pk, said in found.items() if said}


def _sharing_words(memo: Memo, words: set[str], least: int) -> list[Message]:
    waiting = uncaptured().filter(audience=memo.source_audience_id)
    if memo.kind != Memo.Kind.NOTE:
        waiting = waiting.filter(person=memo.person_id)
    postings = MessagePosting.objects.filter(
        audience=memo.source_audience_id, term__in=words, message__in=waiting
    )
    matches = postings.values("message").annotate(shared=Count("term")).filter(shared__gte=least)
    best = matches.order_by("-shared").values_list("message", flat=True)[:MOST_MESSAGES]
    return list(Message.objects.filter(pk__in=list(best)))


def _says(sentence: str, memo: Memo) -> bool:
    if re.search(rf"\b{re.escape(memo.text.rstrip('.'))}\b", sentence, re.IGNORECASE):
        return True
    cosine = float(embed(sentence) @ embed(memo.text))
    if cosine < LEAST_COSINE:
        return False
    said = Claim(sentence, memo.kind, memo.last_reinforced_at)
    [judgement] = judge(memo.workspace, said, [(claim_of(memo), cosine)], local=True)
    return judgement.verdict in SAME
