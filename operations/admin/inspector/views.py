from typing import Any

from django.http import HttpRequest, HttpResponse

from context.build import build_context
from context.result import Context
from conversations.models import Message
from core.language.emotions import VALENCES
from operations.admin.access import may_read
from operations.admin.inspector import findings
from operations.admin.inspector.findings import Budget, Finding
from operations.admin.inspector.forms import TurnForm
from operations.admin.pages import attempt, posted, show
from playbooks.models import Trace


def inspect(request: HttpRequest) -> HttpResponse:
    """Links fill the form in by its address. What is typed is posted, and so stays out of logs."""
    form, result = TurnForm(request, posted(request) or request.GET or None), None
    if form.is_valid():
        with attempt(form):
            result = _tried(request, build_context(form.workspace, form.as_request(), record=False))
    return show(request, "inspector/page", "Inspector", Trace, trail=[], form=form, result=result)


def past(request: HttpRequest, trace: Trace) -> HttpResponse:
    details, message = trace.details, trace.message
    replayable = message and may_read(request, message.audience)
    again = {
        "person": trace.person_id,
        "session": trace.session_id,
        "message": trace.message_id if replayable else None,
        "emotion": trace.emotion if trace.emotion in VALENCES else "",
        "mode": trace.mode,
        "budget": details.get("budget"),
    }
    result = {
        **{name: details.get(name) for name in ("intent", "depth", "surfacing", "degraded")},
        **_sorted(request, findings.of_trace(trace)),
        "budget": Budget(
            details.get("tokens", 0), details.get("budget", 0), details.get("parts", {})
        ),
        "bullets": findings.bullets_applied(trace.person, trace.version, trace.applied),
    }
    form = TurnForm(request, again)
    title = f"Trace {trace.external_id[:8]}"
    return show(request, "inspector/page", title, Trace, form=form, result=result, trace=trace)


def _tried(request: HttpRequest, context: Context) -> dict[str, Any]:
    readable, person = may_read(request, context.turn.readers), context.turn.speaker
    return {
        "intent": context.intent.name,
        "depth": context.intent.depth,
        "why": context.intent.reason,
        "degraded": context.degraded,
        "readers": context.turn.readers,
        "dropped_turns": context.dropped["messages"],
        "bullets": findings.bullets_applied(person, context.playbook_version, context.applied),
        **_sorted(request, findings.of_context(context)),
        **(_prompt(context) if readable else {"messages": None, "hidden": True}),
    }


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


def _sorted(request: HttpRequest, found: list[Finding]) -> dict[str, Any]:
    """Even a private message's score would say whether it holds the words that were typed."""
    seen = [
        finding
        for finding in found
        if not isinstance(finding.item, Message) or may_read(request, finding.item.audience)
    ]
    return {
        "kept": [finding for finding in seen if finding.kept],
        "dropped": [finding for finding in seen if not finding.kept],
        "hidden": len(seen) < len(found),
    }
