from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from memory.models import Memo
from memory.search import stored_vectors
from memory.services import merge_memos
from operations.admin.access import operator
from operations.admin.memos.finding import nearest
from operations.admin.pages import attempt, done, needs, posted, show

SUGGESTED = 8


class MergeForm(forms.Form):
    def __init__(self, data: Any, peers: QuerySet[Memo]) -> None:
        super().__init__(data)
        self.fields["others"] = forms.ModelMultipleChoiceField(
            peers, error_messages={"required": "Choose at least one memo."}
        )


@needs("memory.change_memo")
def merge(request: HttpRequest, memo: Memo) -> HttpResponse:
    peers = Memo.objects.filter(audience=memo.audience_id).exclude(pk=memo.pk)
    form = MergeForm(posted(request), peers)
    if form.is_valid():
        with attempt(form):
            merge_memos(keep=memo, others=form.cleaned_data["others"], operator=operator(request))
            return done(request, memo, "Merged the memos.")
    selection = MergeForm(request.POST or request.GET, peers)
    chosen = list(selection.cleaned_data["others"]) if selection.is_valid() else []
    similar = nearest(peers.active(), stored_vectors([memo])[0], SUGGESTED)
    offered = [*chosen, *(each for each in similar if each not in chosen)]
    return show(
        request, "memos/merge", "Merge", memo, memo=memo, form=form, offered=offered, chosen=chosen
    )
