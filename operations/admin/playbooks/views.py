from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from memory.models import Memo
from operations.admin.pages import show
from playbooks.bullets import Bullet, Section
from playbooks.learning.curate import Operation, diff
from playbooks.models import StoredPlaybook
from playbooks.selectors import bullets_at, count_selected, version_before
from playbooks.wording import describe

CHANGES = {Operation.ADD: "added", Operation.UPDATE: "changed", Operation.REMOVE: "removed"}
PURPOSES = {
    Section.RETRIEVAL_STRATEGIES: "what is fetched",
    Section.CONTEXT_RULES: "what is kept",
    Section.COMMON_MISTAKES: "guidance in the prompt",
}


class ComparisonForm(forms.Form):
    since = forms.IntegerField(min_value=0)


def detail(request: HttpRequest, playbook: StoredPlaybook) -> HttpResponse:
    rows = _rows(playbook.bullets)
    for row in (row for row in rows if row["bullet"].memos):
        row["count"] = count_selected(playbook.person, row["bullet"].memos, timezone.now())
    sections = [
        (section.replace("_", " "), purpose, [r for r in rows if r["bullet"].section == section])
        for section, purpose in PURPOSES.items()
    ]
    return show(
        request,
        "playbooks/detail",
        playbook.person.name,
        StoredPlaybook,
        playbook=playbook,
        sections=sections,
        versions=playbook.versions.defer("bullet_data").order_by("-number"),
    )


def version(request: HttpRequest, playbook: StoredPlaybook, number: int) -> HttpResponse:
    person, asked = playbook.person, ComparisonForm(request.GET)
    bullets = bullets_at(person, number)
    since = asked.cleaned_data["since"] if asked.is_valid() else version_before(person, number)
    return show(
        request,
        "playbooks/version",
        f"Version {number}",
        playbook,
        playbook=playbook,
        number=number,
        since=since,
        rows=_rows(bullets),
        changes=_changes(bullets_at(person, since), bullets),
        undoing=_changes(playbook.bullets, bullets),
        versions=playbook.versions.defer("bullet_data").order_by("-number"),
    )


def _rows(bullets: Sequence[Bullet]) -> list[dict[str, Any]]:
    named = Memo.objects.in_bulk([key for bullet in bullets for key in _named(bullet)])
    return [
        {
            "bullet": bullet,
            "text": describe(bullet),
            "memos": [named[key] for key in _named(bullet) if key in named],
        }
        for bullet in bullets
    ]


def _named(bullet: Bullet) -> tuple[int, ...]:
    return bullet.memos.ids if bullet.memos else ()


def _changes(before: Sequence[Bullet], after: Sequence[Bullet]) -> list[dict[str, str]]:
    was = {bullet.id: _in_full(bullet) for bullet in before}
    return [
        {
            "operation": CHANGES[delta.operation],
            "text": _in_full(delta.bullet),
            "was": was[delta.bullet.id] if delta.operation == Operation.UPDATE else "",
        }
        for delta in diff(before, after)
    ]


def _in_full(bullet: Bullet) -> str:
    return describe(bullet) + (f" The mistake: {bullet.mistake}" if bullet.mistake else "")
