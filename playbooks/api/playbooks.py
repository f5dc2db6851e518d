from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.models import Person
from conversations.selectors import get_person
from core.api import PageQuery, StrictSerializer, WorkspaceView, page_of
from playbooks import jobs, services
from playbooks.api.serializers import (
    DiffQuery,
    PlaybookDiffSerializer,
    PlaybookSerializer,
    RollbackSerializer,
    VersionSerializer,
    bullet_data,
    playbook_data,
)
from playbooks.learning.curate import diff
from playbooks.models import PlaybookVersion
from playbooks.selectors import active_playbook, bullets_at, version_before


class PlaybookView(WorkspaceView):
    personal = ["GET"]

    @extend_schema(responses=PlaybookSerializer)
    def get(self, request: Request, person: str) -> Response:
        """Version 0, with no bullets, until something is learned or written."""
        return _live(get_person(self.workspace, person))


class EvolveView(WorkspaceView):
    personal = ["POST"]

    @extend_schema(request=None, responses={202: {"type": "object"}})
    def post(self, request: Request, person: str) -> Response:
        """Run the cycle in the background, on traces not yet counted."""
        self.body(StrictSerializer)
        row = get_person(self.workspace, person)
        services.invite_probes(person=row)
        jobs.evolve.enqueue(self.workspace.pk, [row.pk])
        return Response({}, status=202)


class VersionsView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": PageQuery}

    @extend_schema(operation_id="playbook_versions_list", responses=page_of(VersionSerializer))
    def get(self, request: Request, person: str) -> Response:
        """Oldest first."""
        row = get_person(self.workspace, person)
        return self.page(PlaybookVersion.objects.filter(playbook__person=row), VersionSerializer)


class VersionView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": DiffQuery}

    @extend_schema(responses=PlaybookDiffSerializer)
    def get(self, request: Request, person: str, version: int) -> Response:
        """The playbook as it was, and how it differs from an earlier or later version."""
        row = get_person(self.workspace, person)
        bullets = bullets_at(row, version)
        since = self.query.get("since", version_before(row, version))
        changes = [
            {"operation": change.operation, "bullet": bullet_data(change.bullet)}
            for change in diff(bullets_at(row, since), bullets)
        ]
        return Response({**playbook_data(version, bullets), "changes": changes})


class RollbackView(WorkspaceView):
    personal = ["POST"]

    @extend_schema(request=RollbackSerializer, responses=PlaybookSerializer)
    def post(self, request: Request, person: str) -> Response:
        """Make a new version that has the bullets of an earlier one."""
        row = get_person(self.workspace, person)
        services.roll_back(person=row, **self.body(RollbackSerializer))
        return _live(row)


def _live(person: Person) -> Response:
    playbook = active_playbook(person)
    return Response(playbook_data(playbook.version, playbook.bullets))
