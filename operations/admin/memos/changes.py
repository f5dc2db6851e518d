from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from conversations.models import Person
from core.errors import Invalid
from memory import services
from memory.api.inputs import MemoChangeSerializer, MemoInSerializer
from memory.models import Memo
from operations.admin.access import operator
from operations.admin.forms import as_the_api_would
from operations.admin.memos.effects import due_in_words
from operations.admin.memos.forms import MemoForm, NewMemoForm
from operations.admin.memos.steps import STEPS, take_step
from operations.admin.pages import attempt, done, log, needs, posted, show
from operations.templatetags.links import list_url

OUTCOMES = {
    "create_new": "Added the memo.",
    "reinforce": "This was already known, so it reinforced the memo.",
    "supersede": "Added the memo in place of an earlier one.",
}


@require_POST
@needs("memory.change_memo")
def act(request: HttpRequest, memo: Memo) -> HttpResponse:
    if (step := STEPS.get(request.POST.get("step", ""))) is None:
        raise Invalid("step", f"Choose one of: {', '.join(STEPS)}.")
    return done(request, memo, take_step(step, memo, operator(request)).format("the memo"))


@needs("memory.change_memo")
def edit(request: HttpRequest, memo: Memo) -> HttpResponse:
    form = MemoForm(posted(request), memo)
    if form.is_valid():
        if not form.has_changed():
            return done(request, memo, "")
        with attempt(form):
            changes = as_the_api_would(MemoChangeSerializer, form.cleaned_data, memo.workspace)
            saved = services.update_memo(memo=memo, operator=operator(request), **changes)
            if saved.due_at and (saved.due_at, saved.repeat) != (memo.due_at, memo.repeat):
                messages.info(request, f"It is now due {due_in_words(saved)}.")
            return done(request, memo, "Saved the memo.")
    return show(request, "form", "Edit", memo, form=form)


@needs("memory.change_memo")
def remember(request: HttpRequest, person: Person) -> HttpResponse:
    form = NewMemoForm(posted(request))
    if form.is_valid():
        with attempt(form):
            given = {name: value for name, value in form.cleaned_data.items() if value}
            decision = services.write_memo(
                workspace=person.workspace,
                person=person.external_id,
                source=Memo.Source.OPERATOR,
                operator=operator(request),
                **as_the_api_would(MemoInSerializer, given, person.workspace),
            )
            outcome = OUTCOMES.get(decision.action, "Nothing was added.")
            return done(request, decision.memo or person, outcome)
    return show(request, "form", "Add a memo", person, form=form, button="Add")


@needs("memory.delete_memo")
def delete(request: HttpRequest, memo: Memo) -> HttpResponse:
    if request.method != "POST":
        return show(request, "memos/delete", "Delete", memo, memos=[memo])
    delete_logged(request, memo)
    messages.success(request, "Deleted the memo.")
    return redirect(list_url(Memo))


def delete_logged(request: HttpRequest, memo: Memo) -> None:
    """Its history goes with it, so the log is what says who deleted it."""
    key = memo.pk
    services.delete_memo(memo=memo, operator=operator(request))
    log(request, Memo, key, "Deleted the memo.")
