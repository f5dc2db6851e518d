from django.db.models import F
from django.utils import timezone

from core.llm.errors import LlmUnusable
from core.models import LlmUsage, Workspace


def count_call(workspace: Workspace) -> None:
    """Take one call from today's allowance, in one update so that workers cannot overspend."""
    policy = workspace.policy.llm
    usage, _ = LlmUsage.objects.get_or_create(workspace=workspace, day=timezone.now().date())
    under_cap = LlmUsage.objects.filter(
        pk=usage.pk, calls__lt=policy.daily_calls, tokens__lt=policy.daily_tokens
    )
    if not under_cap.update(calls=F("calls") + 1):
        raise LlmUnusable("The workspace has reached its daily LLM cap.")


def count_tokens(workspace: Workspace, tokens: int) -> None:
    today = LlmUsage.objects.filter(workspace=workspace, day=timezone.now().date())
    today.update(tokens=F("tokens") + tokens)
