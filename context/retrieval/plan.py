"""Plans a turn's retrieval: what the message points back to, and what to fetch for it.

An LLM plans in typed queries from a closed schema, which it cannot widen.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from context.retrieval.candidates import Reason
from context.retrieval.fetch_requests import FetchRequest
from context.retrieval.references import Reference, detect_references
from context.retrieval.references.llm import ask_references
from context.turn.deadline import Deadline
from context.turn.intent import Depth
from context.turn.turn import Turn
from core import llm
from core.llm import ask
from core.models import Workspace

BY_STAGE: dict[int | None, tuple[str, ...]] = {
    3: ("need", "agreement", "experiment"),
    4: ("agreement", "experiment", "need"),
}
MIN_CONFIDENCE = 0.5
EXCERPT = 1000


class PlannedQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Literal["event", "need", "boundary", "agreement", "experiment"]
    within_days: int | None = Field(default=None, ge=0, le=36_500)


class PlannedQueries(BaseModel):
    queries: list[PlannedQuery] = Field(max_length=5)


def local_plan(stage: int | None) -> list[FetchRequest]:
    return [_planned(kind, limit=5) for kind in BY_STAGE.get(stage, ())]


def ask_plan(workspace: Workspace, scene: dict[str, Any], timeout: float) -> list[FetchRequest]:
    plan = ask(workspace, "prompts/context/plan_retrieval.txt", scene, PlannedQueries, timeout)
    return [_planned(query.kind, within_days=query.within_days) for query in plan.queries]


def referred_to(references: Iterable[Reference]) -> list[FetchRequest]:
    """ "But I thought we agreed" shares no word with the agreement, so fetch those by kind."""
    if any(reference.type == "agreement" for reference in references):
        return [_planned("agreement"), _planned("experiment", limit=2)]
    return []


def _planned(kind: str, limit: int = 3, within_days: int | None = None) -> FetchRequest:
    return FetchRequest((kind,), limit=limit, reason=Reason.PLANNED, within_days=within_days)


@dataclass(frozen=True)
class RetrievalPlan:
    references: list[Reference] = field(default_factory=list)
    requests: list[FetchRequest] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)


def plan_retrieval(turn: Turn, depth: Depth, deadline: Deadline) -> RetrievalPlan:
    if depth == Depth.NONE:
        return RetrievalPlan()
    references = detect_references(turn.text, turn.focus[-1].text if turn.focus else "")
    plan = local_plan(turn.stage_number) if depth == Depth.FULL else []
    extra_queries = 1
    if llm.enabled() and turn.text and depth.leaves_session:
        references, plan = _with_llm(turn, depth, deadline, references, plan)
        extra_queries = 3
    likely = [reference for reference in references if reference.confidence >= MIN_CONFIDENCE]
    queries = list(dict.fromkeys(reference.query for reference in likely if reference.query))
    return RetrievalPlan(references, [*referred_to(likely), *plan], queries[:extra_queries])


def scene_of(turn: Turn) -> dict[str, Any]:
    """What every prompt of the LLM engine is told about the turn."""
    return {
        "text": turn.text[: 4 * EXCERPT],
        "focus": [{"role": message.role, "text": message.text[:EXCERPT]} for message in turn.focus],
        "stage": turn.stage_number,
        "mode": turn.mode,
        "emotion": turn.emotion.primary if turn.emotion else "",
    }


def _with_llm(
    turn: Turn,
    depth: Depth,
    deadline: Deadline,
    references: list[Reference],
    plan: list[FetchRequest],
) -> tuple[list[Reference], list[FetchRequest]]:
    scene = scene_of(turn)
    finding = deadline.start(partial(ask_references, turn.workspace, scene))
    if depth == Depth.FULL:
        planned = deadline.result("plan", deadline.start(partial(ask_plan, turn.workspace, scene)))
        plan = plan if planned is None else planned
    if (found := deadline.result("references", finding)) is not None:
        # A model may overlook "we agreed"; the words themselves are not in doubt.
        types = {reference.type for reference in found}
        missed = [ref for ref in references if ref.explicit and ref.type not in types]
        references = sorted([*found, *missed], key=lambda reference: -reference.confidence)
    return references, plan
