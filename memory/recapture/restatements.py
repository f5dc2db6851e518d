"""Find messages that state a memo but still wait for capture, and would bring it back."""

from functools import cache
from math import ceil

from django.db.models import Count, QuerySet

from conversations.models import Message
from memory.capture.local.classifier import embed
from memory.capture.prose import sentences
from memory.evolution.candidates import claim_of
from memory.evolution.judge import Claim, judge
from memory.evolution.plan import SAME
from memory.ingest import uncaptured
from memory.models import Memo
from memory.models.postings import MessagePosting
from memory.recapture.sifting import quotes
from memory.search.terms import terms

LEAST_SHARE = 0.5
#: The judge is slow, and the caller is waiting.
LEAST_COSINE, MOST_MESSAGES = 0.7, 100


def waiting_restatements(memo: Memo) -> dict[int, list[str]]:
    """Each such message's id, and its words that say what the memo says."""
    words = set(terms(memo.text))
    least = ceil(LEAST_SHARE * len(words))

    @cache
    def restatement(sentence: str) -> str | None:
        if quotes(sentence, memo.text):
            return memo.text  # The rest of the sentence may state something else.
        shared = len(words.intersection(terms(sentence)))
        return sentence if shared >= least and _says(sentence, memo) else None

    # One that waits to be captured again is withheld, and so has no postings to be found by.
    again = _of_its_speaker(Message.objects.filter(recapture__isnull=False), memo)
    found = {
        message.pk: list(filter(None, map(restatement, sentences(message.text))))
        for message in [*_sharing_words(memo, words, least), *again]
    }
    return {pk: said for pk, said in found.items() if said}


def _of_its_speaker(messages: QuerySet[Message], memo: Memo) -> QuerySet[Message]:
    messages = messages.filter(audience=memo.source_audience_id)
    return messages if memo.kind == Memo.Kind.NOTE else messages.filter(person=memo.person_id)


def _sharing_words(memo: Memo, words: set[str], least: int) -> list[Message]:
    waiting = _of_its_speaker(uncaptured(), memo)
    postings = MessagePosting.objects.filter(
        audience=memo.source_audience_id, term__in=words, message__in=waiting
    )
    matches = postings.values("message").annotate(shared=Count("term")).filter(shared__gte=least)
    best = matches.order_by("-shared").values_list("message", flat=True)[:MOST_MESSAGES]
    return list(Message.objects.filter(pk__in=list(best)))


def _says(sentence: str, memo: Memo) -> bool:
    cosine = float(embed(sentence) @ embed(memo.text))
    if cosine < LEAST_COSINE:
        return False
    said = Claim(sentence, memo.kind, memo.last_reinforced_at)
    [judgement] = judge(memo.workspace, said, [(claim_of(memo), cosine)], local=True)
    return judgement.verdict in SAME
