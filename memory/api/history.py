from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.message_serializers import MessageRefSerializer
from conversations.api.readers import PageAsPerson, named_reader
from core.api import WorkspaceView
from memory.models import Memo, MemoChange
from memory.selectors import chain_of, get_memo, history_of


class HistoryEntrySerializer(serializers.Serializer):
    action = serializers.ChoiceField(MemoChange.Action.choices)
    at = serializers.DateTimeField()
    reasoning = serializers.CharField(allow_blank=True)
    old_text = serializers.CharField(allow_blank=True, help_text="The wording before the change.")
    other = serializers.CharField(source="other.external_id", allow_null=True)
    message = MessageRefSerializer(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)
    llm_verified = serializers.BooleanField()
    operator = serializers.CharField(allow_blank=True)


class SpellSerializer(serializers.Serializer):
    id = serializers.CharField(source="external_id")
    text = serializers.CharField()
    status = serializers.ChoiceField(Memo.Status.choices)
    held_from = serializers.DateTimeField()
    held_until = serializers.DateTimeField(allow_null=True)


class HistorySerializer(serializers.Serializer):
    results = HistoryEntrySerializer(many=True)
    next = serializers.CharField(allow_null=True)
    chain = SpellSerializer(many=True, help_text="It and those it replaced or was replaced by.")


class HistoryView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": PageAsPerson}

    @extend_schema(responses=HistorySerializer)
    def get(self, request: Request, memo: str) -> Response:
        """Every change with its reason, oldest first, and when each version of the fact held."""
        readers = named_reader(self)
        row = get_memo(self.workspace, memo, readers)
        changes = history_of(row, readers).select_related("other", "message__session")
        response = self.page(changes, HistoryEntrySerializer)
        response.data["chain"] = SpellSerializer(chain_of(row, readers), many=True).data
        return response
