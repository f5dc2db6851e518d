"""The tools. Each takes the caller and its checked arguments, and gives text for a model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from rest_framework import serializers

from context.build import build_context
from context.prompt import lines
from context.turn.request import ContextRequest
from conversations.api.message_serializers import MessagesInSerializer
from conversations.api.messages import new_messages
from conversations.api.own import check_own_message, readers_of, session_joined
from conversations.audiences import Readers, readers_for, readers_named
from conversations.models import Message
from conversations.selectors import find_people, find_session, get_message, get_session
from conversations.services import delete_messages, private_session, store_messages
from core.api import ScopeField, StrictSerializer, TextField
from core.errors import Forbidden, NotFound
from core.jobs import Priority
from memory.api.overview import OverviewSerializer
from memory.api.own import own_memo
from memory.models import Memo
from memory.overview import overview_of
from memory.services import delete_memo, write_memo
from protocols.mcp.caller import Caller


def recall(caller: Caller, *, query: str) -> str:
    """A context's own lines, so that the person's switches and avoided topics hold here too."""
    request = ContextRequest(
        person=caller.person,
        session=_stored_session(caller),
        scope=caller.scope,
        text=query,
        held=0,
    )
    items = [
        replace(item, text=_render("line", line=item.text, id=_id_of(item.source)))
        for item in build_context(caller.workspace, request, record=False).prompt.items
        if isinstance(item.source, Memo | Message)
    ]
    return lines.block(items) if items else _render("nothing")


def overview(caller: Caller) -> str:
    if not (people := find_people(caller.workspace, [caller.person])):
        return _render("nothing")
    known = overview_of(person=people[0], readers=_readers(caller).within(caller.scope))
    return OverviewSerializer(known).data["text"]


def remember(caller: Caller, *, text: str) -> str:
    """The memo is private to the person, so in company the answer gives none of their others."""
    asked_at, in_private = timezone.now(), _is_private(caller)
    decision = write_memo(
        workspace=caller.workspace, person=caller.person, text=text, scope=caller.scope
    )
    is_ready = caller.wait(caller.workspace, priority=Priority.LIVE)
    seen = Memo.objects.visible_to(readers_named(caller.workspace, [caller.person]))
    replaced = seen.filter(superseded_by=decision.memo, held_until__gte=asked_at)
    told = {"decision": decision, "replaced": replaced} if in_private else {}
    return _render("remembered", **told, is_ready=is_ready)


def record(caller: Caller, *, messages: list[Any]) -> str:
    body = validated(MessagesInSerializer, {"messages": messages}, caller)
    new = new_messages(caller.key, body | {"person": caller.person, "session": caller.session})
    if any(message.person != caller.person for message in new):
        raise Forbidden("messages", f"This connection records only {caller.person!r}.")
    session = caller.session or private_session(
        workspace=caller.workspace, person=caller.person, scope=caller.scope
    )
    stored = store_messages(
        workspace=caller.workspace, session=session, scope=caller.scope, messages=new
    )
    is_ready = caller.wait(caller.workspace, priority=stored.priority)
    seen = Memo.objects.visible_to(_readers(caller)).active()
    memos = seen.filter(reinforcements__message__in=stored.created).distinct()
    return _render("recorded", messages=stored.created, memos=memos, is_ready=is_ready)


def forget(caller: Caller, *, id: str) -> str:
    key = caller.personal_key
    session, is_message, name = id.partition("/")
    if not is_message:
        memo = own_memo(key, id)
        _check_in_scope(caller, memo)
        text = memo.text if _is_private(caller) else ""
        delete_memo(memo=memo)
        return _render("forgotten", text=text)
    owner = get_session(key.workspace, session) if session else key.person
    assert owner
    message = get_message(owner, name, readers_of(key))
    check_own_message(key, message)
    _check_in_scope(caller, message)
    delete_messages(workspace=key.workspace, messages=Message.objects.filter(pk=message.pk))
    return _render("forgotten", is_message=True)


Tool = tuple[Callable[..., str], dict[str, serializers.Field]]
TOOLS: dict[str, Tool] = {
    "recall": (recall, {"query": TextField()}),
    "overview": (overview, {}),
    "remember": (remember, {"text": TextField(limit="memo_characters")}),
    "record": (record, {"messages": serializers.ListField()}),
    "forget": (forget, {"id": TextField(max_length=511)}),
}


def call_tool(caller: Caller, name: str, arguments: dict[str, Any]) -> str:
    tool, fields = TOOLS[name]
    shape = type(
        "Arguments", (StrictSerializer,), {**fields, "scope": ScopeField(allow_blank=True)}
    )
    given = validated(shape, {n: v for n, v in arguments.items() if v is not None}, caller)
    return tool(replace(caller, scope=given.pop("scope", caller.scope)), **given)


def validated(shape: type[StrictSerializer], data: Any, caller: Caller) -> dict[str, Any]:
    bound = shape(data=data, context={"workspace": caller.workspace})
    bound.is_valid(raise_exception=True)
    return dict(bound.validated_data)


def _stored_session(caller: Caller) -> str | None:
    """Its people will read the reply. One that nothing was recorded in yet is private."""
    session_joined(caller.key, caller.session)
    is_stored = caller.session and find_session(caller.workspace, caller.session)
    return caller.session if is_stored else None


def _readers(caller: Caller) -> Readers:
    return readers_for(caller.workspace, session=_stored_session(caller), person=caller.person)


def _is_private(caller: Caller) -> bool:
    return _readers(caller).names == (caller.person,)


def _id_of(row: Memo | Message) -> str:
    """No id holds a slash, so a message's cannot be taken for a memo's."""
    if isinstance(row, Memo):
        return row.external_id
    return f"{row.session.external_id if row.session else ''}/{row.external_id}"


def _check_in_scope(caller: Caller, row: Memo | Message) -> None:
    if not type(row).objects.filter(pk=row.pk).in_scope(caller.scope).exists():
        raise NotFound("id", f"It is not in the scope {caller.scope!r}.")


def _render(name: str, **variables: Any) -> str:
    text = render_to_string(f"prompts/mcp/{name}.txt", variables)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))
