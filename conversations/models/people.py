from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from django.db import models

from core.models import Workspace


class Person(models.Model):
    """Someone who talks with an assistant. Everything here but the name is private to them."""

    class Trust(models.TextChoices):
        LOW = "low"
        GROWING = "growing"
        HIGH = "high"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="people")
    external_id = models.CharField("id", max_length=255)
    display_name = models.CharField(max_length=255, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    utc_offset = models.SmallIntegerField(
        default=0, editable=False, help_text="In minutes, from the last `at` that was sent."
    )
    age_range = models.CharField(max_length=32, blank=True)
    lives_alone = models.BooleanField(null=True, blank=True)
    personality_summary = models.TextField(blank=True)
    big_five = models.JSONField(default=dict, blank=True)
    preferences = models.JSONField(default=dict, blank=True)
    health_baseline = models.JSONField(default=dict, blank=True)
    trust_level = models.CharField(max_length=16, choices=Trust, default=Trust.GROWING)
    last_positive_moment = models.TextField(blank=True)
    cross_session_recall = models.BooleanField(default=True)
    session_continuity = models.BooleanField(default=True)
    remember_agreements = models.BooleanField(default=True)
    pattern_insights = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "people"
        constraints = [
            models.UniqueConstraint(fields=["workspace", "external_id"], name="person_id_is_unique")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.display_name or self.external_id

    @property
    def zone(self) -> tzinfo:
        """Until a time zone is set, the offset that their messages carry stands in for one."""
        if self.time_zone == "UTC" and self.utc_offset:
            return timezone(timedelta(minutes=self.utc_offset))
        return ZoneInfo(self.time_zone)


class HealthReading(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="health_readings")
    day = models.DateField(help_text="In the person's time zone.")
    sleep_hours = models.FloatField(null=True, blank=True)
    steps = models.PositiveIntegerField(null=True, blank=True)
    heart_rate = models.FloatField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "day"], name="one_health_reading_a_day")
        ]

    def __str__(self) -> str:
        return f"Health on {self.day}"


class MoodSnapshot(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="moods")
    day = models.DateField(help_text="In the person's time zone.")
    mean = models.FloatField()
    note = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "day"], name="one_mood_a_day"),
            models.CheckConstraint(condition=models.Q(mean__range=(-1, 1)), name="mood_in_range"),
        ]

    def __str__(self) -> str:
        return f"Mood on {self.day}"
