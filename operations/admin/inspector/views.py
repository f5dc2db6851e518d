from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from context.build import build_context
from context.result import Context
from conversations.models import Message
from operations.admin.access import may_read, may_read_private
from operations.admin.inspector import findings, occasions, replay, why_not
from operations.admin.inspector.findings import Budget, InspectedItem
from operations.admin.inspector.forms import TurnForm
from operations.admin.inspector.occasions import Occasion
from operations.admin.pages import attempt, posted, show
from playbooks.models import Trace


class QuestionForm(forms.Form):
    about = forms.CharField(required=False, max_length=500)


def inspect(request: HttpRequest) -> HttpResponse:
    """Links fill the form in by its address. What is typed is posted, and so stays out of logs."""
    form, result = TurnForm(request, posted(request) or request.GET or None), None
    if form.is_valid():
        with attempt(form):
            context = build_context(form.workspace, form.as_request(), record=False)
            result = _tried(request, context, form.cleaned_data["trace"])
    return show(request, "inspector/page", "Inspector", Trace, trail=[], form=form, result=result)


def past(request: HttpRequest, trace: Trace) -> HttpResponse:
    details, message = trace.details, occasions.message_of(trace)
    occasion = occasions.of_trace(trace)
    if message and (message.withheld or not may_read(request, message.audience)):
        message = None
    result = {
        **{name: details.get(name) for name in ("intent", "surfacing")},
        **_outcome(request, occasion, findings.of_trace(trace)),
        "bullets": findings.bullets_applied(trace.person, trace.version, trace.applied),
    }
    if may_read_private(request) or (occasion.readers and may_read(request, occasion.readers)):
        spent = details.get("tokens", 0), details.get("budget", 0), details.get("parts", {})
        result |= {"budget": Budget(*spent), "why_surfacing": details.get("why_surfacing")}
    form = TurnForm(request, replay.form_data(trace, message))
    title = f"Trace {trace.external_id[:8]}"
    return show(request, "inspector/page", title, Trace, form=form, result=result, trace=trace)


def _tried(request: HttpRequest, context: Context, trace: Trace | None) -> dict[str, Any]:
    readable, person = may_read(request, context.turn.readers), context.turn.speaker
    occasion, found = occasions.of_context(context), findings.of_context(context)
    result = {
        "intent": context.intent.name,
        "why": context.intent.reason,
        "dropped_turns": context.dropped["messages"],
        "bullets": findings.bullets_applied(person, context.playbook_version, context.applied),
        **_outcome(request, occasion, found),
        **(_prompt(context) if readable else {"messages": None, "hidden": True}),
    }
    if trace:
        result["replayed"] = trace
        result["differences"] = list(replay.differences(trace, context))
        result["changed"] = replay.changed_memos(trace, occasion, found)
    return result


def _prompt(context: Context) -> dict[str, Any]:
    """Its size, too, would say whether a private message holds the words that were typed."""
    prompt = context.prompt
    return {
        "messages": context.messages,
        "references": context.references,
        "budget": Budget(prompt.tokens, prompt.budget, prompt.parts),
        "dropped_sections": context.sections_dropped,
        "surfacing": context.surfacing.style,
        "why_surfacing": context.surfacing.reason,
    }


def _outcome(
    request: HttpRequest, occasion: Occasion, found: list[InspectedItem]
) -> dict[str, Any]:
    """Even a private message's score would say whether it holds the words that were typed."""
    seen = [
        finding
        for finding in found
        if not isinstance(finding.item, Message) or may_read(request, finding.item.audience)
    ]
    question = QuestionForm(request.POST)
    about = question.cleaned_data["about"] if question.is_valid() else ""
    return {
        "occasion": occasion,
        "about": about,
        "answers": why_not.answers(about, occasion, found) if about else [],
        "kept": [finding for finding in seen if finding.kept],
        "dropped": [finding for finding in seen if not finding.kept],
        "hidden": len(seen) < len(found),
    }
