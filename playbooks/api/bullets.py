from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.selectors import get_person
from conversations.services import ensure_people
from core.api import WorkspaceView
from playbooks import services
from playbooks.api.bullet_serializers import BulletRuleSerializer, BulletSerializer, bullet_from
from playbooks.api.serializers import bullet_data


class BulletsView(WorkspaceView):
    personal = ["POST"]

    @extend_schema(
        request=BulletRuleSerializer, responses={200: BulletSerializer, 201: BulletSerializer}
    )
    def post(self, request: Request, person: str) -> Response:
        """Write a bullet. If the playbook has one that does the same, that one is returned."""
        data = self.body(BulletRuleSerializer)
        with transaction.atomic():
            row = ensure_people(workspace=self.workspace, ids=[person])[person]
            bullet, is_new = services.add_bullet(person=row, bullet=bullet_from(data, row))
        return Response(bullet_data(bullet), status=201 if is_new else 200)


class BulletView(WorkspaceView):
    personal = ["PUT", "DELETE"]

    @extend_schema(request=BulletRuleSerializer, responses=BulletSerializer)
    def put(self, request: Request, person: str, bullet: str) -> Response:
        """Replace what a bullet does. It then counts as written, not learned."""
        row = get_person(self.workspace, person)
        new = bullet_from(self.body(BulletRuleSerializer), row)
        return Response(bullet_data(services.replace_bullet(person=row, id=bullet, bullet=new)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, person: str, bullet: str) -> Response:
        services.remove_bullet(person=get_person(self.workspace, person), id=bullet)
        return Response(status=204)
