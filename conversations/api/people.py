from datetime import date

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import services
from conversations.api.person_serializers import (
    HealthReadingSerializer,
    HealthSerializer,
    MoodSerializer,
    PersonNameSerializer,
    PersonSerializer,
    ProfileSerializer,
)
from conversations.selectors import get_person
from core.api import PageQuery, WorkspaceView, page_of
from core.errors import Invalid


class PeopleView(WorkspaceView):
    queries = {"GET": PageQuery}

    @extend_schema(operation_id="people_list", responses=page_of(PersonNameSerializer))
    def get(self, request: Request) -> Response:
        """Ids and names only, since a profile is private to its person."""
        return self.page(self.workspace.people.all(), PersonNameSerializer)


class PersonView(WorkspaceView):
    personal = ["GET", "PATCH", "DELETE"]

    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request, person: str) -> Response:
        return Response(PersonSerializer(get_person(self.workspace, person)).data)

    @extend_schema(request=ProfileSerializer, responses=PersonSerializer)
    def patch(self, request: Request, person: str) -> Response:
        """Create the person, or merge these fields into them. In an object, null removes a key."""
        changes = self.body(ProfileSerializer)
        row = services.update_person(workspace=self.workspace, id=person, **changes)
        return Response(PersonSerializer(row).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, person: str) -> Response:
        """Erase the person, their messages, the replies to them and all that came of those."""
        services.erase_person(person=get_person(self.workspace, person))
        return Response(status=204)


class HealthView(WorkspaceView):
    personal = ["GET", "PUT"]

    @extend_schema(responses=HealthReadingSerializer)
    def get(self, request: Request, person: str, day: str) -> Response:
        readings = get_person(self.workspace, person).health_readings.all()
        return Response(HealthReadingSerializer(get_object_or_404(readings, day=_date(day))).data)

    @extend_schema(request=HealthSerializer, responses=HealthReadingSerializer)
    def put(self, request: Request, person: str, day: str) -> Response:
        """Set the reading for one local day, written as 2026-05-23."""
        values, on = self.body(HealthSerializer), _date(day)
        row = services.ensure_people(workspace=self.workspace, ids=[person])[person]
        reading = services.record_health(person=row, day=on, **values)
        return Response(HealthReadingSerializer(reading).data)


class MoodsView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": PageQuery}

    @extend_schema(responses=page_of(MoodSerializer))
    def get(self, request: Request, person: str) -> Response:
        """One snapshot for each local day, oldest first."""
        return self.page(get_person(self.workspace, person).moods.all(), MoodSerializer, ["day"])


def _date(day: str) -> date:
    try:
        return date.fromisoformat(day)
    except ValueError:
        raise Invalid("day", "Expected a date such as 2026-05-23.") from None
