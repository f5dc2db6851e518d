"""The memos that the decay job will soon archive, unless they are said again."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Case, DateTimeField, F, FloatField, Func, QuerySet, Value, When
from django.db.models.functions import Exp, Greatest
from django.http import HttpRequest
from django.utils import timezone

from core.models import Workspace
from core.policy.memos import MemosPolicy
from memory.models import Memo
from memory.strength import GRACE_MONTHS, MONTH, SUPPORT_WEIGHT

SOON = timedelta(days=60)


class Months(Func):
    template = f"date_part('epoch', %(expressions)s) / {MONTH.total_seconds()}"
    arg_joiner = " - "
    output_field = FloatField()


def about_to_fade(memos: QuerySet[Memo], now: datetime) -> QuerySet[Memo]:
    """`strength_of` in SQL, furthest under the threshold first. No bonus lasts that long."""
    then = Value(now + SOON, DateTimeField())
    idle = Months(then, Greatest("last_reinforced_at", "refreshed_at", "closed_at"))
    held = F("confidence") * _decayed(idle - GRACE_MONTHS)
    support = SUPPORT_WEIGHT * F("support") * _decayed(Months(then, "last_reinforced_at"))
    fades = memos.filter(status=Memo.Status.ACTIVE, decay_rate__gt=0)
    fades = fades.exclude(kind=Memo.Kind.GRATITUDE).alias(margin=held + support - _threshold())
    return fades.filter(margin__lt=0).order_by("margin", "pk")


def _decayed(months: Any) -> Exp:
    # PostgreSQL raises an error where Python would round to zero.
    return Exp(Greatest(-F("decay_rate") * Greatest(months, 0.0), -50.0))


def _threshold() -> Case:
    special = Workspace.objects.filter(policy_overrides__memos__has_key="archive_below")
    own = (When(workspace=each.pk, then=each.policy.memos.archive_below) for each in special)
    return Case(*own, default=MemosPolicy().archive_below, output_field=FloatField())


class FadingFilter(admin.SimpleListFilter):
    title, parameter_name = "outlook", "fading"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("soon", "About to fade")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return about_to_fade(queryset, timezone.now()) if self.value() else queryset
