from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.readers import AsPerson, list_readers, named_reader
from core.api import WorkspaceView, page_of
from memory import services
from memory.api.inputs import MemoChangeSerializer, MemoInSerializer, MemoQuery
from memory.api.serializers import MemoSerializer
from memory.evolution import Action
from memory.models import Memo
from memory.selectors import get_memo

FILTERS = {
    "kind": "kind",
    "fact_type": "fact_type",
    "state": "state",
    "subject": "person__external_id",
}


class DecisionSerializer(serializers.Serializer):
    action = serializers.ChoiceField([action.value for action in Action])
    memo = MemoSerializer(allow_null=True, help_text="The memo that holds the statement.")
    target = serializers.CharField(source="target.external_id", allow_null=True)
    confidence = serializers.FloatField()
    reasoning = serializers.CharField()
    llm_verified = serializers.BooleanField()
    degraded = serializers.ListField(child=serializers.CharField())


class MemosView(WorkspaceView):
    queries = {"GET": MemoQuery}

    @extend_schema(operation_id="memos_list", responses=page_of(MemoSerializer))
    def get(self, request: Request) -> Response:
        """The memos that `person` may see or, with none named, that everyone may."""
        readers = list_readers(self).within(self.query.get("scope"))
        filters = {FILTERS[name]: value for name, value in self.query.items() if name in FILTERS}
        memos = Memo.objects.visible_to(readers).in_scope(readers.scope).filter(**filters)
        if self.query["status"] != "all":
            memos = memos.filter(status=self.query["status"])
        return self.page(memos, MemoSerializer, readers=readers)

    @extend_schema(
        request=MemoInSerializer, responses={200: DecisionSerializer, 201: DecisionSerializer}
    )
    def post(self, request: Request) -> Response:
        """Write a statement. It makes a memo, or reinforces or supersedes one."""
        decision = services.write_memo(workspace=self.workspace, **self.body(MemoInSerializer))
        created = decision.action in (Action.CREATE_NEW, Action.SUPERSEDE)
        return Response(DecisionSerializer(decision).data, 201 if created else 200)


class MemoView(WorkspaceView):
    queries = {"GET": AsPerson}

    @extend_schema(responses=MemoSerializer)
    def get(self, request: Request, memo: str) -> Response:
        readers = named_reader(self)
        row = get_memo(self.workspace, memo, readers)
        return Response(MemoSerializer(row, context={"readers": readers}).data)

    @extend_schema(request=MemoChangeSerializer, responses=MemoSerializer)
    def patch(self, request: Request, memo: str) -> Response:
        """Edit, pin, close, archive or restore a memo. `audience` shares and unshares it."""
        changes = self.body(MemoChangeSerializer)
        row = services.update_memo(memo=get_memo(self.workspace, memo), **changes)
        return Response(MemoSerializer(row).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, memo: str) -> Response:
        """Delete a memo. Its messages yield it no more, and are no longer recalled."""
        services.delete_memo(memo=get_memo(self.workspace, memo))
        return Response(status=204)
