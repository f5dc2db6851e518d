"""The LLM engine: one call judges a statement against all the memos that are in doubt."""

from collections.abc import Sequence
from functools import cache
from typing import Self

from pydantic import BaseModel, Field, ValidationInfo, conlist, create_model, model_validator

from core import llm
from core.models import Workspace

from .local.plain import tokens
from .verdicts import CLOSABLE_KINDS, Claim, Judgement, Verdict

STATEMENT_PROMPT, REPLY_PROMPT = "prompts/judge.txt", "prompts/judge_reply.txt"
MIN_CONFIDENCE = 0.6
MIN_KEPT = 0.25
MAX_REASONING = 300


class Ruling(BaseModel):
    memo: int
    # A hint for servers that decode by the schema. A longer reason is cut, not refused.
    reasoning: str = Field(json_schema_extra={"maxLength": MAX_REASONING})
    verdict: Verdict
    confidence: float = Field(ge=0, le=1)
    revised_text: str = ""


class Rulings(BaseModel):
    rulings: list[Ruling]

    @model_validator(mode="after")
    def cite_each_memo_once(self, info: ValidationInfo) -> Self:
        given = [memo["memo"] for memo in (info.context or {})["memos"]]
        if sorted(ruling.memo for ruling in self.rulings) != given:
            raise ValueError("There must be one ruling for each memo that was given.")
        return self


def judge(workspace: Workspace, statement: Claim, memos: Sequence[Claim]) -> list[Judgement]:
    rulings = _ask(workspace, STATEMENT_PROMPT, statement, memos)
    return [
        _judgement(ruling, statement, memo, revises={Verdict.SAME_TOPIC})
        for ruling, memo in zip(rulings, memos, strict=True)
    ]


def judge_reply(workspace: Workspace, reply: Claim, memos: Sequence[Claim]) -> list[Judgement]:
    rulings = _ask(workspace, REPLY_PROMPT, reply, memos)
    for ruling in rulings:
        # A raw reply such as "no, Thursday" cannot stand in the memo's place.
        if ruling.verdict is Verdict.CONTRADICTS and not ruling.revised_text.strip():
            ruling.verdict = Verdict.UNSURE
    return [
        _judgement(ruling, reply, memo, revises={Verdict.SAME_TOPIC, Verdict.CONTRADICTS})
        for ruling, memo in zip(rulings, memos, strict=True)
    ]


def _ask(workspace: Workspace, prompt: str, said: Claim, memos: Sequence[Claim]) -> list[Ruling]:
    variables = {
        "statement": {"said_on": said.at.date(), "text": said.text},
        "memos": [
            {
                "memo": number,
                "kind": memo.kind,
                "said_on": memo.at.date(),
                "said": "earlier" if memo.at <= said.at else "later",
                "text": memo.text,
            }
            for number, memo in enumerate(memos, 1)
        ],
    }
    rulings = llm.ask(workspace, prompt, variables, _schema(len(memos)), decisive=True).rulings
    return sorted(rulings, key=lambda ruling: ruling.memo)


@cache
def _schema(count: int) -> type[Rulings]:
    """States the number of rulings and their ids, so that such a server cannot write others."""
    ids = Field(json_schema_extra={"enum": list(range(1, count + 1))})
    ruling = create_model("Ruling", __base__=Ruling, memo=(int, ids))
    rulings = conlist(ruling, min_length=count, max_length=count)
    return create_model("Rulings", __base__=Rulings, rulings=(rulings, ...))


def _judgement(ruling: Ruling, said: Claim, memo: Claim, revises: set[Verdict]) -> Judgement:
    verdict = _allowed(ruling, said, memo)
    if verdict in revises and not _resembles(ruling.revised_text, memo.text):
        verdict = Verdict.UNSURE if verdict is Verdict.CONTRADICTS else Verdict.RELATED
    return Judgement(
        verdict,
        ruling.confidence,
        ruling.reasoning[:MAX_REASONING],
        llm_verified=True,
        revised_text=ruling.revised_text.strip() if verdict in revises else "",
    )


def _resembles(revision: str, text: str) -> bool:
    """A revision that keeps next to nothing of a memo would lose it."""
    words = set(tokens(text))
    return not revision.strip() or len(words.intersection(tokens(revision))) >= MIN_KEPT * len(
        words
    )


def _allowed(ruling: Ruling, said: Claim, memo: Claim) -> Verdict:
    """A doubtful ruling keeps both memos, and only an earlier goal or loop can be completed."""
    if ruling.verdict in {Verdict.DIFFERENT, Verdict.UNSURE}:
        return ruling.verdict
    if ruling.confidence < MIN_CONFIDENCE:
        return Verdict.UNSURE if ruling.verdict is Verdict.CONTRADICTS else Verdict.RELATED
    closable = memo.kind in CLOSABLE_KINDS and memo.at <= said.at
    return (
        Verdict.RELATED if ruling.verdict is Verdict.COMPLETES and not closable else ruling.verdict
    )
