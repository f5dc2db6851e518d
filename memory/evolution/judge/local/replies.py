"""Judges a reply in a thread, which leans on the memo for its meaning: "no, Thursday"."""

from collections.abc import Sequence
from dataclasses import replace

from core.language import is_english

from ..lexicon import NOUNS, REPLIES, Terms
from ..reading import Reading, read
from ..reading.clauses import OBJECT
from ..verdicts import Claim, Judgement, Verdict
from .corrections import UNINFORMATIVE, corrected
from .openers import Reply, split_reply
from .statements import compare

CONFIRMS = Judgement(Verdict.IDENTICAL, 0.8, "The reply confirms it.")
DISPUTES = Judgement(Verdict.UNSURE, 0.5, "The reply disputes it, and gives nothing in its place.")
UNRELATED = Judgement(Verdict.DIFFERENT, 0.6, "The reply is about something else.")
MAX_REVISED_LENGTH = 1_000
# A reply needs more new words than this to be more than a remark.
REMARK = 2


def judge_reply(said: Claim, memos: Sequence[Claim]) -> list[Judgement]:
    reply = split_reply(said.text)
    if not memos or "digressing" in reply.cues or reply.body.endswith("?"):
        return [UNRELATED] * len(memos)
    # A reply that names no memo means the one that it is closest to, or else the thread's first.
    meant = min(memos, key=lambda memo: (-len(_shared(read(reply.body), read(memo.text))), memo.at))
    claim = replace(said, text=reply.body)
    return [
        _in_context(reply, claim, memo) if memo is meant else _alone(claim, memo) or UNRELATED
        for memo in memos
    ]


def _in_context(reply: Reply, claim: Claim, memo: Claim) -> Judgement:
    if not reply.body:
        return DISPUTES if "disputing" in reply.cues else CONFIRMS if reply.agrees else UNRELATED
    if not is_english(reply.body):
        return _alone(claim, memo) or UNRELATED
    body, held = read(reply.body), read(memo.text)
    if text := corrected(held, body, announced=reply.objects):
        return Judgement(Verdict.CONTRADICTS, 0.8, "The reply corrects it.", revised_text=text)
    return _alone(claim, memo) or _remark(reply, body, held)


def _alone(reply: Claim, memo: Claim) -> Judgement | None:
    """What the reply does as a statement in its own right, if anything."""
    if not _shared(read(reply.text), read(memo.text)):
        return None
    judgement = compare(reply, memo, cosine=1.0)
    if judgement.verdict is Verdict.CONTRADICTS:
        return replace(judgement, revised_text=reply.text)
    if judgement.verdict is Verdict.SAME_TOPIC and not judgement.revised_text:
        return CONFIRMS
    return None if judgement.verdict in {Verdict.RELATED, Verdict.DIFFERENT} else judgement


def _remark(reply: Reply, body: Reading, memo: Reading) -> Judgement:
    new_amounts = [m for m in body.measures if not body.measures[m] <= memo.measures.get(m, set())]
    news = len(body.terms - memo.terms - UNINFORMATIVE) + len(new_amounts)
    if "tentative" in body.markers:
        return UNRELATED
    if reply.objects:
        return DISPUTES if "disputing" in reply.cues or _shared(body, memo) else UNRELATED
    if _turns_away(reply, body, memo):
        return UNRELATED
    if _is_personal(body) and news >= REMARK and not (_shared(body, memo) or reply.vouches):
        return UNRELATED  # Taken for a mere yes, "yes, and I'm allergic to latex" would be lost.
    only_agrees = reply.agrees and "announcing" not in reply.cues
    if only_agrees and news <= REMARK and not new_amounts and "negation" not in body.markers:
        return CONFIRMS
    revised = f"{memo.text.rstrip().rstrip('.')}. {body.text}"
    if news >= REMARK and _continues(reply, body, memo) and len(revised) <= MAX_REVISED_LENGTH:
        return Judgement(Verdict.SAME_TOPIC, 0.7, "The reply adds detail.", revised_text=revised)
    return UNRELATED


def _turns_away(reply: Reply, body: Reading, memo: Reading) -> bool:
    """After a yes has settled the matter, or before news, "also" opens another one."""
    opens_another = "announcing" in reply.cues or {"confirming", "adding"} <= reply.cues
    is_tied = _shared(body, memo) or _points_back(body) or reply.vouches
    return opens_another and not is_tied and any(fact.subject or fact.values for fact in body.facts)


def _points_back(body: Reading) -> bool:
    return not set(REPLIES["pointing"]).isdisjoint(body.wording[:2])


def _continues(reply: Reply, body: Reading, memo: Reading) -> bool:
    """Whether the reply goes on about the memo's subject, and is no story of the speaker's own."""
    if _is_personal(body):
        return False
    adds = "adding" in reply.cues or "addition" in body.markers
    shared = _shared(body, memo)
    opens_with_it = any(shared & (fact.subject | fact.in_slot(OBJECT)) for fact in body.facts[:1])
    return _points_back(body) or adds or opens_with_it or len(shared) > 1


def _is_personal(body: Reading) -> bool:
    words = body.text.lower().replace("'", " ").split()
    return words[:1] == ["my"] or not {"i", "me"}.isdisjoint(words)


def _shared(one: Reading, other: Reading) -> Terms:
    return one.terms & other.terms - NOUNS["unit"]
