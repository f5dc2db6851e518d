"""Fills the inspector in from a trace, and says how the turn that it then builds differs."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.utils.formats import date_format

from context.result import Context
from context.retrieval.candidates import Reason
from conversations.audiences import WORKSPACE
from conversations.models import Message
from memory.models import Memo
from operations.admin.inspector import findings, occasions
from operations.admin.inspector.findings import InspectedItem
from operations.admin.inspector.occasions import SWITCHES, Occasion
from operations.admin.inspector.why_not import Answer, answer_for
from operations.templatetags.cells import readers
from playbooks.models import Trace

COMPARED = {
    "scope": "The scope",
    "stage": "The stage",
    "emotion": "The emotion",
    "intensity": "The intensity",
    "mode": "The mode",
    "max_memos": "The limit on memos",
    "low_trust": "Low trust",
    "topics_to_avoid": "The number of topics to avoid",
    **{name: f"The switch for {label}" for name, label in SWITCHES.items()},
}


def form_data(trace: Trace, message: Message | None) -> dict[str, Any]:
    then = occasions.of_trace(trace)
    data = {
        "trace": trace.pk,
        "person": trace.person_id,
        "session": trace.session_id,
        "message": message and message.pk,
        "emotion": trace.emotion,
        "mode": trace.mode,
        "budget": trace.details.get("budget"),
        "at": trace.at.replace(tzinfo=None).isoformat(" "),
    }
    if then.setting and then.readers:
        data["audience"] = list(then.readers.names) or [WORKSPACE]
        data |= {name: getattr(then.setting, name) for name in ("scope", "intensity", "max_memos")}
    return data


def differences(trace: Trace, context: Context) -> Iterator[str]:
    then, now = occasions.of_trace(trace), occasions.of_context(context)
    pairs = {
        "The speaker": (then.speaker, now.speaker),
        "The session": (then.session, now.session),
        "The time": (then.at, now.at),
        "The depth": (then.depth, now.depth),
        "Surfacing": (trace.details.get("surfacing"), context.surfacing.style),
        "The budget": (trace.details.get("budget"), context.prompt.budget),
        "The playbook's version": (trace.version, context.playbook_version or 0),
        "What was degraded": (", ".join(then.degraded), ", ".join(now.degraded)),
    }
    if then.setting and then.readers and now.setting and now.readers:
        pairs["The audience"] = readers(then.readers), readers(now.readers)
        for name, label in COMPARED.items():
            pairs[label] = getattr(then.setting, name), getattr(now.setting, name)
        said, again = occasions.message_of(trace), context.turn.message
        if said != again or (not said and (then.setting.text or now.setting.text)):
            yield "The message may differ, since a trace keeps no words."
        if then.setting.system != now.setting.system:
            yield "The system prompt differs, so the room for memos does too."
    else:
        yield "This trace is too old to have kept its readers, switches and intensity."
    traced = findings.of_trace(trace)
    if _on_trial(traced) != _on_trial(findings.of_context(context)):
        yield "The playbook shows other memos on trial, since those take turns."
    if any(finding.kept and not finding.item for finding in traced):
        yield "Something that the prompt held has been deleted."
    for label, (was, is_now) in pairs.items():
        if was != is_now:
            yield f"{label} was {_in_words(was)}, and is {_in_words(is_now)}."


def changed_memos(trace: Trace, now: Occasion, found: Sequence[InspectedItem]) -> list[Answer]:
    """Those that only one of the two prompts holds, each with what became of it this time."""
    before, after = (_kept(each) for each in (findings.of_trace(trace), found))
    changed = [memo for memo in (*before, *after) if (memo in before) != (memo in after)]
    return [answer_for(memo, now, found) for memo in changed]


def _kept(found: Sequence[InspectedItem]) -> list[Memo]:
    return [finding.item for finding in found if finding.kept and isinstance(finding.item, Memo)]


def _on_trial(found: Sequence[InspectedItem]) -> set[object]:
    return {finding.item for finding in found if finding.reason == Reason.PROBE}


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    if isinstance(value, datetime):
        return date_format(value, "j M Y, H:i:s")
    return "none" if value in (None, "") else str(value)
