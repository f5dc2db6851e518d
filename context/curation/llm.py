from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationInfo, field_validator

from context.retrieval.candidates import Candidate
from core.llm import ask
from core.models import Workspace

EACH_KIND = 40
PROMPT = "prompts/context/pick_memories.txt"
EXCERPT = 500


class Picks(BaseModel):
    ids: list[int]

    @field_validator("ids")
    @classmethod
    def were_offered(cls, ids: list[int], info: ValidationInfo) -> list[int]:
        offered = {row["id"] for row in (info.context or {}).get("candidates", ())}
        if not set(ids) <= offered:
            raise ValueError("It cites an id that it was not given.")
        return list(dict.fromkeys(ids))


def ask_picks(
    workspace: Workspace, scene: dict[str, Any], candidates: Sequence[Candidate], timeout: float
) -> list[Candidate]:
    """The model answers with numbers, so it can pick and order but write no memory."""
    rows, counts = [], Counter[str]()
    for id, candidate in enumerate(candidates, start=1):
        kind = candidate.memo.kind if candidate.is_memo else "message"
        counts[kind] += 1
        if counts[kind] <= EACH_KIND:
            rows.append({"id": id, "kind": kind, "text": candidate.text[:EXCERPT]})
    variables = scene | {"candidates": rows}
    picks = ask(workspace, PROMPT, variables, Picks, timeout, decisive=True)
    return [candidates[id - 1] for id in picks.ids]
