from django.db import models

from core.models.workspaces import ApiKey, Workspace


class LlmUsage(models.Model):
    """What a workspace spent in one UTC day, retries included."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="llm_usage")
    day = models.DateField()
    calls = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "day"], name="one_llm_usage_a_day")
        ]

    def __str__(self) -> str:
        return f"{self.day}: {self.calls} calls"


class Fallback(models.Model):
    """How often, in one UTC day, a step went without its model for one cause."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="fallbacks")
    day = models.DateField()
    step = models.CharField(max_length=50)
    cause = models.CharField(max_length=300)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "day", "step", "cause"], name="one_fallback_count_a_day"
            )
        ]

    def __str__(self) -> str:
        return f"{self.day}: {self.step} × {self.count}"


class RequestCount(models.Model):
    """A key's requests in its current minute, shared by every web process."""

    key = models.OneToOneField(ApiKey, models.CASCADE, primary_key=True)
    since = models.DateTimeField()
    count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.count} since {self.since}"
