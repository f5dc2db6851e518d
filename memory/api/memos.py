from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.own import check_private, readers_of
from conversations.api.readers import AsPerson, list_readers, named_reader
from core.api import WorkspaceView, page_of
from core.errors import Forbidden
from memory import services
from memory.api.inputs import MemoChangeSerializer, MemoInSerializer, MemoQuery
from memory.api.own import own_memo
from memory.api.serializers import MemoSerializer
from memory.evolution import MemoAction
from memory.loops.timing import due_before
from memory.models import Memo
from memory.selectors import get_memo

FILTERS = {
    "kind": "kind",
    "fact_type": "fact_type",
    "state": "state",
    "subject": "person__external_id",
}


class DecisionSerializer(serializers.Serializer):
    action = serializers.ChoiceField([action.value for action in MemoAction])
    memo = MemoSerializer(allow_null=True, help_text="The memo that holds the statement.")
    target = serializers.CharField(source="target.external_id", allow_null=True)
    confidence = serializers.FloatField()
    reasoning = serializers.CharField()
    llm_verified = serializers.BooleanField()
    degraded = serializers.ListField(child=serializers.CharField())


class MemosView(WorkspaceView):
    personal = ["GET", "POST"]
    queries = {"GET": MemoQuery}

    @extend_schema(operation_id="memos_list", responses=page_of(MemoSerializer))
    def get(self, request: Request) -> Response:
        """The memos that `person` may see or, with none named, that everyone may."""
        readers = list_readers(self).within(self.query.get("scope"))
        filters = {FILTERS[name]: value for name, value in self.query.items() if name in FILTERS}
        memos = Memo.objects.visible_to(readers).in_scope(readers.scope).filter(**filters)
        limit = self.query.get("due_before")
        at = min(filter(None, [limit, timezone.now()]))
        if self.query["status"] != "all":
            memos = memos.with_status(self.query["status"], at)
        if limit:
            memos = due_before(memos, limit, at)
        return self.page(memos.select_related("person"), MemoSerializer, readers=readers, at=at)

    @extend_schema(
        request=MemoInSerializer, responses={200: DecisionSerializer, 201: DecisionSerializer}
    )
    def post(self, request: Request) -> Response:
        """Write a statement. It makes a memo, or reinforces or supersedes one."""
        body = self.body(MemoInSerializer)
        body["person"] = self.key.acting_as(body.get("person"))
        check_private(self.key, "audience", body.get("audience"))
        decision = services.write_memo(workspace=self.workspace, **body)
        shown = DecisionSerializer(decision, context={"readers": readers_of(self.key)})
        created = decision.action in (MemoAction.CREATE_NEW, MemoAction.SUPERSEDE)
        return Response(shown.data, 201 if created else 200)


class MemoView(WorkspaceView):
    personal = ["GET", "PATCH", "DELETE"]
    queries = {"GET": AsPerson}

    @extend_schema(responses=MemoSerializer)
    def get(self, request: Request, memo: str) -> Response:
        readers = named_reader(self)
        row = get_memo(self.workspace, memo, readers)
        return Response(MemoSerializer(row, context={"readers": readers}).data)

    @extend_schema(request=MemoChangeSerializer, responses=MemoSerializer)
    def patch(self, request: Request, memo: str) -> Response:
        """Edit, pin, close, archive or restore a memo. `audience` shares and unshares it."""
        changes, row = self.body(MemoChangeSerializer), own_memo(self.key, memo)
        check_private(self.key, "audience", changes.get("audience"))
        if (
            self.key.person
            and changes.get("pinned")
            and row.audience.people != [self.key.person_id]
        ):
            raise Forbidden("pinned", "Pinning what others see takes a workspace's key.")
        row = services.update_memo(memo=row, **changes)
        return Response(MemoSerializer(row, context={"readers": readers_of(self.key)}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, memo: str) -> Response:
        """Delete a memo. Its messages yield it no more, and are no longer recalled."""
        services.delete_memo(memo=own_memo(self.key, memo))
        return Response(status=204)
