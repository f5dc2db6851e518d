"""Reads the message: what it points back to, and what to fetch for it."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from context.deadline import Deadline
from context.intent import Depth
from context.references import Reference, detect_references
from context.references.llm import ask_references
from context.retrieval.plan import ask_plan, local_plan, referred_to
from context.retrieval.wants import Want
from context.turn import Turn
from core import llm

MIN_CONFIDENCE = 0.5
EXCERPT = 1000


@dataclass(frozen=True)
class Reading:
    references: list[Reference] = field(default_factory=list)
    plan: list[Want] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)


def read_message(turn: Turn, depth: Depth, deadline: Deadline) -> Reading:
    if depth == Depth.NONE:
        return Reading()
    references = detect_references(turn.text, turn.focus[-1].text if turn.focus else "")
    plan = local_plan(turn.stage_number) if depth == Depth.FULL else []
    extra_queries = 1
    if llm.enabled() and turn.text and depth.leaves_session:
        references, plan = _with_llm(turn, depth, deadline, references, plan)
        extra_queries = 3
    likely = [reference for reference in references if reference.confidence >= MIN_CONFIDENCE]
    queries = list(dict.fromkeys(reference.query for reference in likely if reference.query))
    return Reading(references, [*referred_to(likely), *plan], queries[:extra_queries])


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
    turn: Turn, depth: Depth, deadline: Deadline, references: list[Reference], plan: list[Want]
) -> tuple[list[Reference], list[Want]]:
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
