import ast
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from conversations.api.message_serializers import MessagesInSerializer
from conversations.api.messages import new_messages
from conversations.api.own import readers_of
from conversations.selectors import find_people
from conversations.services import delete_messages
from core.api import WorkspaceView
from core.api.authentication import KeyAuthentication
from core.errors import Invalid, NotFound
from memory.api.own import own_memo
from memory.models import Memo
from memory.search import Query, search
from memory.selectors import chain_of, get_memo
from memory.services import delete_memo, update_memo
from protocols.mem0 import inputs
from protocols.mem0.adding import add_memos, add_messages
from protocols.mem0.outputs import as_history, as_memories, with_later_words
from protocols.mem0.selection import RUN, Mem0Selection


class TokenAuthentication(KeyAuthentication):
    schemes = ["token", "bearer"]


class Mem0View(WorkspaceView):
    """The client parses every answer as JSON, so none is a 204, and reads errors from `detail`."""

    authentication_classes = [TokenAuthentication]
    schema = None

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        response.data = {"detail": response.data["error"]["message"]}
        return response

    def numbered_page(self, rows: QuerySet) -> tuple[list[Any], dict[str, Any]]:
        number, size, count = self.query["page"], self.query["page_size"], rows.count()
        url = self.request.build_absolute_uri()
        return list(rows[(number - 1) * size : number * size]), {
            "count": count,
            "next": replace_query_param(url, "page", number + 1) if number * size < count else None,
            "previous": replace_query_param(url, "page", number - 1) if number > 1 else None,
        }


class PingView(Mem0View):
    personal = ["GET"]

    def get(self, request: Request) -> Response:
        return Response({"status": "ok", "org_id": "memotide", "project_id": self.workspace.name})


class AddView(Mem0View):
    personal = ["POST"]

    def post(self, request: Request) -> Response:
        body = self.body(inputs.AddSerializer)
        filters = body.pop("filters", {})
        if clash := [name for name in filters if body.get(name, filters[name]) != filters[name]]:
            raise Invalid(clash[0], "It is given twice, with two values.")
        to = Mem0Selection.of(self.key, filters | body)
        sent = self.validated(MessagesInSerializer, {"messages": body["messages"]})
        messages = new_messages(self.key, sent | {"person": to.person, "session": to.session})
        added = (add_messages if body["infer"] else add_memos)(to, messages, body)
        results = as_memories(added, to.readers)
        for result, (memo, is_new) in zip(results, added.items(), strict=True):
            replaced = memo.predecessors.visible_to(to.readers).last() if is_new else None
            result["event"] = "UPDATE" if replaced else "ADD" if is_new else "NONE"
            result["previous_memory"] = replaced and replaced.text
        return Response({"results": results})


class Mem0SearchView(Mem0View):
    personal = reading = ["POST"]

    def post(self, request: Request) -> Response:
        body = self.body(inputs.Mem0SearchSerializer)
        selection = Mem0Selection.of(self.key, body["filters"])
        readers = selection.readers
        query = Query(
            text=body["query"],
            limit=body["top_k"],
            types=["memo"],
            at=body.get("reference_date"),
            person=next(iter(find_people(self.workspace, readers.names)), None),
            memos=selection.condition(readers),
        )
        hits = [hit for hit in search(readers, query) if hit.relevance >= body["threshold"]]
        results = as_memories((hit.item for hit in hits if isinstance(hit.item, Memo)), readers)
        for result, hit in zip(results, hits, strict=True):
            result.update(memory=with_later_words(result), score=round(hit.relevance, 4))
        return Response({"results": results})


class GetAllView(Mem0View):
    personal = reading = ["POST"]
    queries = {"POST": inputs.PageSerializer}

    def post(self, request: Request) -> Response:
        selection = Mem0Selection.of(self.key, self.body(inputs.ReadSerializer)["filters"])
        readers = selection.readers
        memos = Memo.objects.visible_to(readers).in_scope(readers.scope).active()
        page, links = self.numbered_page(memos.filter(selection.condition(readers)).order_by("pk"))
        return Response(links | {"results": as_memories(page, readers)})


class MemoryView(Mem0View):
    personal = ["GET", "PUT", "DELETE"]
    queries = {"DELETE": inputs.DeleteSerializer}

    def get(self, request: Request, memo: str) -> Response:
        readers = readers_of(self.key)
        return Response(as_memories([get_memo(self.workspace, memo, readers)], readers)[0])

    def put(self, request: Request, memo: str) -> Response:
        changes, row = self.body(inputs.UpdateSerializer), own_memo(self.key, memo)
        if "expiration_date" in changes:
            changes["expires_at"] = changes.pop("expiration_date")
        if "metadata" in changes and RUN in row.metadata:
            changes["metadata"].setdefault(RUN, row.metadata[RUN])
        return Response(as_memories([update_memo(memo=row, **changes)], readers_of(self.key))[0])

    @transaction.atomic
    def delete(self, request: Request, memo: str) -> Response:
        memos = [row := own_memo(self.key, memo)]
        if self.query["delete_linked"]:
            older = chain_of(row, readers_of(self.key)).filter(held_from__lte=row.held_from)
            memos += [own_memo(self.key, old.external_id) for old in older.exclude(pk=row.pk)]
        for row in memos:
            delete_memo(memo=row)
        return Response({"message": "Memory deleted successfully!"})


class Mem0HistoryView(Mem0View):
    personal = ["GET"]

    def get(self, request: Request, memo: str) -> Response:
        readers = readers_of(self.key)
        return Response(as_history(get_memo(self.workspace, memo, readers), readers))


class DeleteAllView(Mem0View):
    personal = ["DELETE"]
    queries = {"DELETE": inputs.DeleteAllSerializer}

    def delete(self, request: Request) -> Response:
        """Messages go too, or they would still be recalled through the other routes."""
        named = dict(self.query)
        if "filters" in named:
            if len(named) > 1:
                raise Invalid("filters", "Send the ids either in `filters` or beside it.")
            named = self.validated(inputs.EntitiesSerializer, _as_written(named["filters"]))
        if not named:
            raise Invalid("user_id", "Name what to delete.")
        messages, memos = Mem0Selection.of(self.key, named).to_delete()
        delete_messages(workspace=self.workspace, messages=messages)
        for memo in memos:
            delete_memo(memo=memo)
        return Response({"message": "Memories deleted successfully!"})


class EntitiesView(Mem0View):
    personal = ["GET"]
    queries = {"GET": inputs.PageSerializer}

    def get(self, request: Request) -> Response:
        people = self.workspace.people.order_by("pk")
        page, links = self.numbered_page(
            people.filter(pk=self.key.person.pk) if self.key.person else people
        )
        users = [
            {"id": p.external_id, "name": p.external_id, "type": "user", "created_at": p.created_at}
            for p in page
        ]
        return Response(links | {"results": users})


class UnsupportedView(Mem0View):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound(None, f"Memotide does not support {request.method} {request.path[:200]}.")


def _as_written(filters: str) -> Any:
    """The client puts a dict into the query string as Python prints it."""
    try:
        return ast.literal_eval(filters)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise Invalid("filters", 'Expected an object, such as {"user_id": "ana"}.') from None
