"""Lockouts, sessions, and forms that were opened under an earlier login."""

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone


def is_locked_out() -> Exists:
    """Of a user, from any address."""
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    attempts = AccessAttempt.objects.filter(username=OuterRef("username"), attempt_time__gte=since)
    totals = attempts.values("ip_address").annotate(failures=Sum("failures_since_start"))
    return Exists(totals.filter(failures__gte=settings.AXES_FAILURE_LIMIT))


def end_sessions(user: User) -> None:
    live = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [row.pk for row in live if row.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Logging in changes the token, which every form in another tab still holds."""
    if request.path == reverse("admin:login") and request.user.is_authenticated:
        return redirect("admin:index")
    return render(request, "admin/stale_form.html", {"reason": reason}, status=403)
