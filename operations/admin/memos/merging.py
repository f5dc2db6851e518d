"""Merging takes two pages: choose the memos, then choose which wording survives."""

from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from core.errors import Refusal
from memory.lifecycle import holds
from memory.models import Memo
from memory.search import stored_vectors
from memory.services.merge_memos import check_mergeable, merge_gains, merge_memos
from operations.admin.access import operator
from operations.admin.memos.effects import gains_in_words
from operations.admin.memos.finding import nearest
from operations.admin.pages import attempt, done, needs, show

SUGGESTED = 8


class MergeForm(forms.Form):
    keep = forms.IntegerField(required=False)

    def __init__(self, data: Any, peers: QuerySet[Memo]) -> None:
        super().__init__(data)
        self.fields["others"] = forms.ModelMultipleChoiceField(
            peers, error_messages={"required": "Choose at least one memo."}
        )


@dataclass(frozen=True)
class Option:
    """What would happen if this memo were the one to keep."""

    memo: Memo
    effects: list[str] = field(default_factory=list)
    refusal: str = ""


@needs("memory.change_memo")
def merge(request: HttpRequest, memo: Memo) -> HttpResponse:
    peers = Memo.objects.filter(audience=memo.audience_id).exclude(pk=memo.pk)
    form = MergeForm((request.POST if request.method == "POST" else request.GET) or None, peers)
    if not form.is_valid():
        similar = nearest(peers.active(), stored_vectors([memo])[0], 3 * SUGGESTED)
        offered = [other for other in similar if _may_merge(memo, other)][:SUGGESTED]
        return show(request, "memos/merge", "Merge", memo, memo=memo, form=form, offered=offered)
    memos = {each.pk: each for each in (memo, *form.cleaned_data["others"])}
    if request.method == "POST":
        if keep := memos.get(form.cleaned_data["keep"] or memo.pk):
            with attempt(form):
                merge_memos(keep=keep, others=memos.values(), operator=operator(request))
                count = len(memos) - 1
                return done(request, keep, f"Merged {count} memo{pluralize(count)} into this one.")
        else:
            form.add_error("keep", "Keep one of these memos.")
    options = [_option(each, [m for m in memos.values() if m != each]) for each in memos.values()]
    first = next((option for option in options if not option.refusal), None)
    return show(request, "memos/survivor", "Merge", memo, form=form, options=options, first=first)


def _option(keep: Memo, others: list[Memo]) -> Option:
    try:
        effects = gains_in_words(keep, merge_gains(keep, others))
    except Refusal as refusal:
        return Option(keep, refusal=refusal.message)
    if any(other.ended_at and not holds(other) for other in others):
        effects.append("The sources of a memo that has ended stay marked as outdated.")
    return Option(keep, effects)


def _may_merge(memo: Memo, other: Memo) -> bool:
    try:
        check_mergeable(*sorted((memo, other), key=lambda each: each.state))
    except Refusal:
        return False
    return True
