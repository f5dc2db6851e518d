from core.models.embedding_models import EmbeddingModel
from core.models.jobs import Job, Schedule
from core.models.usage import Fallback, LlmUsage, RequestCount
from core.models.workspaces import ApiKey, Workspace

__all__ = [
    "ApiKey",
    "EmbeddingModel",
    "Fallback",
    "Job",
    "LlmUsage",
    "RequestCount",
    "Schedule",
    "Workspace",
]
