"""One row of everything that the admin shows, and the address of every page about them."""

import re

from django.contrib import admin
from django.utils import timezone

from conversations.models import Message, MoodSnapshot, SessionThemes, Summary
from core.jobs import drain
from core.models import Job
from memory.models import Conflict, LaterLink, Memo, MemoChange
from operations.admin.base import ScopedAdmin
from operations.templatetags.links import list_url
from playbooks.models import StoredPlaybook

SCOPED = {
    model: model_admin
    for model, model_admin in admin.site._registry.items()
    if isinstance(model_admin, ScopedAdmin)
}


def furnish(api, mark):
    """`mark` is in every text. Returns a row of each model that has pages."""
    workspace = api.workspace
    api.patch("/people/ana/", {"display_name": mark, "preferences": {"tone": mark}})
    api.store("ana", f"Hello {mark}", id="m1")
    older = api.post("/memos/", {"person": "ana", "text": mark, "metadata": {"a": mark}})
    api.post("/memos/", {"person": "ana", "text": f"I keep bees. {mark}", "kind": "goal"})
    drain()
    api.post("/context/", {"person": "ana", "session": "s1", "message": "m1"})
    bullet = {"action": "correct", "mistake": mark, "correction": mark}
    api.post("/people/ana/playbook/bullets/", bullet)

    person, message = workspace.people.get(), Message.objects.get(workspace=workspace)
    memo = workspace.memos.get(external_id=older["memo"]["id"])
    newer = workspace.memos.exclude(pk=memo.pk).get()
    memo.reinforcements.update(message=message)
    MemoChange.objects.filter(memo=memo).update(reasoning=mark, old_text=mark, other=newer)
    summarise(message, mark)
    MoodSnapshot.objects.create(person=person, day=message.at.date(), mean=0.5, note=mark)
    now = timezone.now()
    Job.objects.create(
        workspace=workspace, kind="x", target=workspace.pk, priority=0, error=mark, failed_at=now
    )
    conflict = Conflict.objects.create(workspace=workspace, older=memo, newer=newer, reasoning=mark)
    playbook = StoredPlaybook.objects.get(person=person)
    Memo.objects.filter(pk=newer.pk).update(last_reinforced_at=message.at)
    link = LaterLink.objects.create(memo=newer, message=message, text=mark, confidence=0.5)
    trace = workspace.traces.get()
    rows = [workspace, person, message.session, memo, conflict, link, playbook, trace]
    return {type(row): row for row in rows}


def summarise(message, text):
    lane = {"session": message.session, "audience": message.audience}
    Summary.objects.create(
        **lane, workspace=message.workspace, narrative=text, themes=[text], last_message=message
    )
    SessionThemes.objects.filter(**lane).update(themes=[text])


def row_pages(rows):
    """Found from the routes, so a page added later is tested too."""
    workspace = next(iter(rows.values()))
    parts = {
        "number": 1,
        "id": rows[StoredPlaybook].bullets[0].id,
        "key": workspace.api_keys.first().prefix,
    }
    return [
        list_url(model) + re.sub(r"<\w+:(\w+)>", r"{\1}", route).format(pk=rows[model].pk, **parts)
        for model, model_admin in SCOPED.items()
        for route in model_admin.pages
        if "<int:pk>" in route
    ]


def list_pages():
    return ["/admin/", *(list_url(model) for model in SCOPED)]
