"""Whenever something lesser stands in for a model, that is logged and counted."""

import logging

from django.db.models import F
from django.utils import timezone

from core.models import Fallback, Workspace

logger = logging.getLogger(__name__)


def count_fallback(workspace: Workspace, *, step: str, cause: str) -> None:
    """`cause` is stored and shown, so it must not quote anyone's text."""
    logger.warning("The step %s fell back: %s", step, cause)
    row, _ = Fallback.objects.get_or_create(
        workspace=workspace, day=timezone.now().date(), step=step, cause=cause[:300]
    )
    Fallback.objects.filter(pk=row.pk).update(count=F("count") + 1)
