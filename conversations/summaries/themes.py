from django.db import transaction

from conversations.locks import lock_sources
from conversations.models import SessionThemes
from conversations.summaries.engines import find_themes
from conversations.summaries.lanes import SPOKEN, SummaryLane, lines_of

MESSAGES_READ = 80


def refresh_themes(lane: SummaryLane, *, use_llm: bool) -> None:
    messages = list(lane.messages().filter(role__in=SPOKEN).order_by("-at", "-pk")[:MESSAGES_READ])
    if not messages:
        return
    themes = find_themes(lane.session.workspace, lines_of(messages), use_llm=use_llm)
    with transaction.atomic():
        if not lock_sources(*messages):
            return
        row, _ = SessionThemes.objects.update_or_create(
            session=lane.session,
            audience=lane.audience,
            defaults={
                "workspace": lane.session.workspace,
                "company": lane.company,
                "themes": themes,
                "last_message_at": messages[0].at,
            },
        )
        row.sources.set(messages)
