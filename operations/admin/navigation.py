from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.urls import reverse

from conversations.models import Person, Session
from core.models import Job, Workspace
from memory.models import Conflict, LaterLink, Memo
from operations.admin.access import granted, staff_member
from operations.admin.review.queue import count_waiting
from operations.templatetags.links import list_url
from playbooks.models import StoredPlaybook, Trace


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    failed = granted(request, Job.objects.failed())
    review = _item("Review", "compare_arrows", list_url(Conflict), count_waiting(request))
    here, traces, inspector = request.path, list_url(Trace), list_url(Trace, "inspect")
    groups = {
        "": [_item("Dashboard", "space_dashboard", reverse("admin:index"))],
        "Memory": [
            _item("Memos", "sticky_note_2", list_url(Memo)),
            review | {"active": here.startswith((list_url(Conflict), list_url(LaterLink)))},
            _item("People", "group", list_url(Person)),
            _item("Sessions", "forum", list_url(Session)),
        ],
        "Context": [
            _item("Inspector", "troubleshoot", inspector),
            _item("Traces", "route", traces) | {"active": traces in here and here != inspector},
            _item("Playbooks", "menu_book", list_url(StoredPlaybook)),
        ],
        "Service": [
            _item("Workspaces", "workspaces", list_url(Workspace)),
            _item("Jobs", "pending_actions", list_url(Job), failed.count()),
            _item("API reference", "api", "/api/docs/"),
        ],
    }
    if staff_member(request).is_superuser:
        groups["Service"] += [
            _item("Users", "badge", list_url(User)),
            _item("Groups", "shield_person", list_url(Group)),
            _item("Log", "history", list_url(LogEntry)),
        ]
    return [{"title": title, "items": items} for title, items in groups.items()]


def _item(title: str, icon: str, link: str, waiting: int = 0) -> dict[str, Any]:
    return {
        "title": title,
        "icon": icon,
        "link": link,
        "badge": waiting,
        "badge_variant": "warning",
    }
