"""Judges a reply in a thread, which leans on the memo for its meaning: "no, Thursday"."""

from collections.abc import Sequence

import regex

from memory.language import is_english

from ..lexicon import NOUNS, REPLIES
from ..reading import Reading, read
from ..verdicts import Claim, Judgement, Verdict
from .corrections import corrected
from .statements import compare

UNRELATED = Judgement(Verdict.DIFFERENT, 0.6, "The reply is about something else.")
MAX_REVISED_LENGTH = 1_000
OPENERS = {
    phrase: name
    for name in ("courtesy", "adding", "digressing", "confirming", "correcting")
    for phrase in REPLIES[name]
}
# An opener is set off by punctuation, which tells "no, Thursday" from "no one came".
OPENER = regex.compile(
    r"(?:(?:that|this|it)(?:'s| is) )?(?:(\L<any>)\s*(?:[,.:;!—–]+|- |$)|(\L<bare>)\s)\s*",
    regex.IGNORECASE,
    any=list(OPENERS),
    bare=REPLIES["unpunctuated"],
)


def judge_reply(reply: Claim, memos: Sequence[Claim]) -> list[Judgement]:
    openers, body = _opening(reply.text.strip().replace("’", "'"))
    if not memos or "digressing" in openers:
        return [UNRELATED] * len(memos)
    said = Claim(body, reply.kind, reply.at)
    # A reply that names no memo means the one that it is closest to, or else the thread's first.
    meant = min(memos, key=lambda memo: (-len(_shared(body, memo.text)), memo.at))
    return [_judge(said, openers, memo, memo is meant) for memo in memos]


def _opening(text: str) -> tuple[set[str], str]:
    openers = set()
    while match := OPENER.match(text):
        openers.add(OPENERS.get((match[1] or match[2]).lower(), "courtesy"))
        text = text[match.end() :]
    return openers, text[:1].upper() + text[1:]


def _judge(reply: Claim, openers: set[str], memo: Claim, meant: bool) -> Judgement:
    confirms = meant and "confirming" in openers and "correcting" not in openers
    confirmed = Judgement(Verdict.IDENTICAL, 0.8, "The reply confirms it.")
    if not reply.text or reply.text.endswith("?"):
        return confirmed if confirms and not reply.text else UNRELATED
    if not is_english(memo.text):
        return _standing_alone(reply, compare(reply, memo, 1.0))
    body, held = read(reply.text), read(memo.text)
    if meant and (text := corrected(held, body, announced="correcting" in openers)):
        return Judgement(Verdict.CONTRADICTS, 0.8, "The reply corrects it.", revised_text=text)
    alone = compare(reply, memo, 1.0 if _shared(reply.text, memo.text) else 0.0)
    if alone.verdict not in {Verdict.RELATED, Verdict.DIFFERENT}:
        return _standing_alone(reply, alone)
    if not meant or "correcting" in openers or _disputes(body):
        return UNRELATED
    if _adds_detail(body, held, "adding" in openers):
        text = f"{memo.text.rstrip()}{'' if memo.text.rstrip()[-1] in '.!' else '.'} {reply.text}"
        if len(text) <= MAX_REVISED_LENGTH:
            return Judgement(Verdict.SAME_TOPIC, 0.7, "The reply adds detail.", revised_text=text)
        return UNRELATED
    return confirmed if confirms else UNRELATED


def _standing_alone(reply: Claim, judgement: Judgement) -> Judgement:
    if judgement.verdict is not Verdict.CONTRADICTS:
        return judgement
    return Judgement(
        judgement.verdict, judgement.confidence, judgement.reasoning, revised_text=reply.text
    )


def _shared(one: str, other: str) -> frozenset[str]:
    return read(one).terms & read(other).terms - NOUNS["unit"]


def _disputes(body: Reading) -> bool:
    return "tentative" in body.markers


def _adds_detail(body: Reading, memo: Reading, announced: bool) -> bool:
    fresh = body.terms - memo.terms
    if len(fresh) + len(body.amounts) < 2:
        return False
    points = bool(set(body.wording[:3]) & set(REPLIES["pointing"]))
    return announced or points or "addition" in body.markers or bool(_shared(body.text, memo.text))
