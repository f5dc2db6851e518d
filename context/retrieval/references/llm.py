from typing import Any

from pydantic import BaseModel, Field

from context.retrieval.references.reference import Reference, ReferenceType
from core.llm import ask
from core.models import Workspace
from core.text import storable


class Found(BaseModel):
    type: ReferenceType
    query: str = Field(min_length=1, max_length=200)
    confidence: float = Field(ge=0, le=1)
    explicit: bool


class References(BaseModel):
    references: list[Found] = Field(max_length=5)


def ask_references(workspace: Workspace, scene: dict[str, Any], timeout: float) -> list[Reference]:
    answer = ask(workspace, "prompts/context/find_references.txt", scene, References, timeout)
    return [
        Reference(found.type, query, found.confidence, found.explicit, query)
        for found in answer.references
        if (query := storable(found.query).strip())
    ]
