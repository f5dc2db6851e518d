"""The LLM's summary and themes when there is one, and the local engine's otherwise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from conversations.summaries import local
from conversations.summaries.digest import Digest, Line
from core import llm
from core.models import Workspace
from core.tokens import count_tokens

Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
LINE_CHARACTERS = 1500


class Themes(BaseModel):
    themes: list[Topic] = Field(max_length=20)


class SummaryDraft(Themes):
    narrative: str = Field(min_length=1)
    emotional_journey: str = Field(max_length=400)
    unresolved_topics: list[Topic] = Field(max_length=20)


def summarise(workspace: Workspace, previous: Digest, lines: Sequence[Line]) -> Digest:
    policy = workspace.policy.summaries
    if llm.enabled():
        with suppress(llm.LlmUnusable):
            earlier = {k: v for k, v in asdict(previous).items() if v and k != "llm_written"}
            variables = {"earlier": earlier, "lines": _quoted(lines), "words": policy.tokens // 2}
            answer = llm.ask(workspace, "prompts/summarise.txt", variables, SummaryDraft)
            return _fitted(answer, policy.tokens, policy.themes)
    return local.summarise(previous, lines, policy)


def find_themes(workspace: Workspace, lines: Sequence[Line], *, use_llm: bool) -> list[str]:
    policy = workspace.policy.summaries
    if use_llm and llm.enabled():
        with suppress(llm.LlmUnusable):
            variables = {"lines": _quoted(lines), "limit": policy.themes}
            return llm.ask(workspace, "prompts/themes.txt", variables, Themes).themes[
                : policy.themes
            ]
    return local.themes_in(lines, policy)


def _quoted(lines: Sequence[Line]) -> list[dict[str, str]]:
    return [
        {"day": line.day.isoformat(), "speaker": line.speaker, "text": line.text[:LINE_CHARACTERS]}
        | ({"emotion": line.emotion} if line.emotion else {})
        for line in lines
    ]


def _fitted(answer: SummaryDraft, tokens: int, topics: int) -> Digest:
    themes, unresolved = answer.themes[:topics], answer.unresolved_topics[:topics]
    room = tokens - count_tokens(" ".join([*themes, answer.emotional_journey, *unresolved]))
    narrative = answer.narrative.strip()
    while narrative and count_tokens(narrative) > room:
        shorter = narrative[: int(len(narrative) * 0.9)]
        narrative = shorter[: shorter.rfind(". ") + 1] or shorter
    return Digest(narrative, themes, answer.emotional_journey, unresolved, llm_written=True)
