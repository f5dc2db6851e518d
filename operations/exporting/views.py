from django.http import FileResponse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request

from conversations.selectors import get_person
from core.api import WorkspaceView
from operations.exporting.tables import FORMAT, TABLES
from operations.exporting.writing import export_response

EXPORT = inline_serializer(
    "Export",
    {
        "format": serializers.ChoiceField([FORMAT]),
        "version": serializers.IntegerField(),
        "exported_at": serializers.DateTimeField(),
        "workspace": serializers.CharField(),
        "person": serializers.CharField(),
        "policy": serializers.DictField(),
        **{table.name: serializers.ListField(child=serializers.DictField()) for table in TABLES},
    },
)


class PersonExportView(WorkspaceView):
    personal = ["GET"]

    @extend_schema(responses=EXPORT)
    def get(self, request: Request, person: str) -> FileResponse:
        """The person's own data and conversations, as a file that `import_history` reads."""
        return export_response(workspace=self.workspace, person=get_person(self.workspace, person))
