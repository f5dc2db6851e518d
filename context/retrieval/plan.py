"""The retrieval plan: typed queries from a closed schema, which no model can widen."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from context.candidates import Reason
from context.references import Reference
from context.retrieval.wants import Want
from core.llm import ask
from core.models import Workspace

BY_STAGE: dict[int | None, tuple[str, ...]] = {
    3: ("need", "agreement", "experiment"),
    4: ("agreement", "experiment", "need"),
}


class PlannedQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Literal["event", "need", "boundary", "agreement", "experiment"]
    within_days: int | None = Field(default=None, ge=0, le=36_500)


class Plan(BaseModel):
    queries: list[PlannedQuery] = Field(max_length=5)


def local_plan(stage: int | None) -> list[Want]:
    return [_planned(kind, limit=5) for kind in BY_STAGE.get(stage, ())]


def ask_plan(workspace: Workspace, scene: dict[str, Any], timeout: float) -> list[Want]:
    plan = ask(workspace, "prompts/context/plan_retrieval.txt", scene, Plan, timeout)
    return [_planned(query.kind, within_days=query.within_days) for query in plan.queries]


def referred_to(references: Iterable[Reference]) -> list[Want]:
    """ "But I thought we agreed" shares no word with the agreement, so fetch those by kind."""
    if any(reference.type == "agreement" for reference in references):
        return [_planned("agreement"), _planned("experiment", limit=2)]
    return []


def _planned(kind: str, limit: int = 3, within_days: int | None = None) -> Want:
    return Want((kind,), limit=limit, reason=Reason.PLANNED, within_days=within_days)
