"""Asks the LLM, if there is one, about the changes that the local model is unsure of."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Self

from pydantic import BaseModel, ValidationInfo, model_validator

from core import llm
from core.models import Workspace
from memory.evolution.changes.findings import UNSURE, Finding, Outcome
from memory.evolution.changes.passages import turns_in
from memory.evolution.judge.verdicts import CLOSABLE_KINDS
from memory.exchange import Exchange
from memory.inference.cues import ends_a_series

PROMPT = "prompts/changes.txt"
TURN_CHARACTERS = 500


class Answer(BaseModel):
    memo: int
    change: Literal["replaced", "done", "partly", "untouched"]


class Answers(BaseModel):
    answers: list[Answer]

    @model_validator(mode="after")
    def cite_each_memo_once(self, info: ValidationInfo) -> Self:
        given = [memo["memo"] for memo in (info.context or {})["memos"]]
        if sorted(answer.memo for answer in self.answers) != given:
            raise ValueError("There must be one answer for each memo that was given.")
        return self


def second_opinion(exchange: Exchange, findings: list[Finding]) -> list[Finding]:
    """The LLM may settle a link as a change. It is not asked about a memo found untouched."""
    unsure = [finding for finding in findings if finding.outcome is Outcome.LINK]
    if not (unsure and llm.enabled()):
        return findings
    text = " ".join(dict.fromkeys(finding.pair.passage.text for finding in unsure))
    memos = [(finding.pair.memo.kind, finding.pair.memo_text) for finding in unsure]
    try:
        given = ask_changes(exchange.message.workspace, turns_in(exchange), text, memos)
    except llm.LlmUnusable:
        return findings
    answers = dict(zip(unsure, given, strict=True))
    return [_settled(found, answers[found]) if found in answers else found for found in findings]


def ask_changes(
    workspace: Workspace,
    turns: Sequence[tuple[str, str]],
    message: str,
    memos: Sequence[tuple[str, str]],
) -> list[Answer]:
    """Each turn comes with its speaker, and each memo with its kind."""
    variables = {
        "turns": [{"speaker": who, "text": text[-TURN_CHARACTERS:]} for who, text in turns],
        "message": message,
        "memos": [
            {"memo": number, "kind": kind, "text": text}
            for number, (kind, text) in enumerate(memos, 1)
        ],
    }
    reply = llm.ask(workspace, PROMPT, variables, Answers, decisive=True)
    return sorted(reply.answers, key=lambda answer: answer.memo)


def _settled(finding: Finding, answer: Answer) -> Finding:
    memo, text = finding.pair.memo, finding.pair.passage.text
    if answer.change == "partly":
        return replace(finding, confidence=max(finding.confidence, UNSURE))
    closes = answer.change == "done" and memo.kind in CLOSABLE_KINDS
    # One dose that was taken does not end a daily reminder.
    if answer.change == "untouched" or (closes and memo.repeat and not ends_a_series(text)):
        return finding
    return replace(finding, outcome=Outcome.CLOSE if closes else Outcome.REPLACE, llm_verified=True)
