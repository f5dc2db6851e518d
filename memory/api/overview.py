"""A person's overview as clients see it: the memos, and the same again as one text."""

from datetime import UTC, datetime, tzinfo
from typing import Any

from django.template.loader import render_to_string
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.readers import named_reader
from conversations.audiences import Readers
from conversations.selectors import get_person
from core.api import IdField, ScopeField, StrictSerializer, WorkspaceView
from memory.api.serializers import TIME, MemoSerializer, represent_memos
from memory.overview import Overview, overview_of

TIME_LAYOUTS = {"at": "%Y-%m-%d", "last_reinforced_at": "%Y-%m-%d", "due_at": "%Y-%m-%d %H:%M %Z"}


class OverviewQuery(StrictSerializer):
    person = IdField(required=False, help_text="Who is reading, if not the overview's own person.")
    scope = ScopeField(help_text="Only memos of this scope, and those that have none.")


class SubjectSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="Such as `health`, `family`, `work` or `goals`.")
    memos = MemoSerializer(many=True)


class RecentChangeSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    action = serializers.CharField(help_text="`superseded` or `closed`.")
    memo = MemoSerializer()
    successor = MemoSerializer(allow_null=True, help_text="If the reader may see it.")


class OverviewSerializer(serializers.Serializer):
    person = serializers.CharField()
    subjects = SubjectSerializer(many=True)
    open_loops = MemoSerializer(many=True, help_text="Those due nearest to now first.")
    recent_changes = RecentChangeSerializer(many=True, help_text="Of 30 days, the latest first.")
    dropped = serializers.IntegerField(help_text="How many memos there was no room for.")
    text = serializers.CharField(help_text="All of it, for a person or a model to read.")

    def to_representation(self, instance: Overview) -> dict[str, Any]:
        changes = instance.recent_changes
        memos = [
            *(memo for subject in instance.subjects for memo in subject.memos),
            *instance.open_loops,
            *(memo for change in changes for memo in (change.memo, change.successor) if memo),
        ]
        # A memo that has just been deleted is missing from these.
        shown = {memo["id"]: memo for memo in represent_memos(memos, instance.readers, instance.at)}

        def listed(rows: list[Any]) -> list[dict[str, Any]]:
            return [shown[row.external_id] for row in rows if row.external_id in shown]

        data = {
            "person": instance.person.external_id,
            "subjects": [{"name": s.name, "memos": listed(s.memos)} for s in instance.subjects],
            "open_loops": listed(instance.open_loops),
            "recent_changes": [
                {
                    "at": TIME.to_representation(change.at),
                    "action": change.action,
                    "memo": shown[change.memo.external_id],
                    "successor": change.successor and shown.get(change.successor.external_id),
                }
                for change in changes
                if change.memo.external_id in shown
            ],
            "dropped": instance.dropped,
        }
        return data | {"text": _as_text(instance, data)}


def _as_text(overview: Overview, data: dict[str, Any]) -> str:
    person = overview.person
    # A time zone is part of the profile, which is private.
    zone = person.zone if overview.readers.are_only(person) else UTC
    variables = _with_local_times(data, zone) | {"name": person.name}
    lines = render_to_string("prompts/overview.txt", variables).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _with_local_times(value: Any, zone: tzinfo) -> Any:
    if isinstance(value, list):
        return [_with_local_times(item, zone) for item in value]
    if not isinstance(value, dict):
        return value
    local = {k: _with_local_times(item, zone) for k, item in value.items() if k != "metadata"}
    for name, layout in TIME_LAYOUTS.items():
        if value.get(name):
            local[name] = datetime.fromisoformat(value[name]).astimezone(zone).strftime(layout)
    return local


class OverviewView(WorkspaceView):
    queries = {"GET": OverviewQuery}
    personal = ["GET"]

    @extend_schema(responses=OverviewSerializer)
    def get(self, request: Request, person: str) -> Response:
        """What is known about a person now: memos by subject, open loops and recent changes."""
        row = get_person(self.workspace, person)
        readers = named_reader(self) or Readers.of(self.workspace, [row])
        overview = overview_of(person=row, readers=readers.within(self.query.get("scope")))
        return Response(OverviewSerializer(overview).data)
