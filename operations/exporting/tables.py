"""Version 1 of the format. A field may be added. Renaming or removing one makes a new version."""

from dataclasses import dataclass

from django.db.models import Model

from conversations.models import (
    HealthReading,
    Message,
    MessageTombstone,
    MoodSnapshot,
    Person,
    Session,
)
from memory.models import (
    Conflict,
    LaterLink,
    Memo,
    MemoChange,
    MemoReceipt,
    Reinforcement,
    ThreadSubscription,
)
from playbooks.models import PlaybookVersion, StoredPlaybook

FORMAT = "memotide"
VERSION = 1
#: Records name these by the ids that clients chose, and all others by a number, their `ref`.
NAMED = (Person, Session)
#: A message's record holds these while it waits to be captured again.
RECAPTURE = ("earlier_text", "kept", "kept_digests", "deleted")
RENAMED = {"external_id": "id", "bullet_data": "bullets", "hunch_data": "hunches"}


@dataclass(frozen=True)
class Table:
    """`owner` is the path from its model to the workspace."""

    name: str
    model: type[Model]
    field_names: str
    owner: str = "workspace"

    @property
    def fields(self) -> list[str]:
        return self.field_names.split()


TABLES = (
    Table(
        "people",
        Person,
        """external_id display_name time_zone utc_offset age_range lives_alone personality_summary
        big_five
        preferences health_baseline trust_level last_positive_moment cross_session_recall
        session_continuity remember_agreements pattern_insights created_at""",
    ),
    Table("health", HealthReading, "person day sleep_hours steps heart_rate", "person__workspace"),
    Table("moods", MoodSnapshot, "person day mean note", "person__workspace"),
    Table(
        "sessions",
        Session,
        """external_id kind people stage last_mode last_emotion branched_from is_thread parent
        linked_session scope metadata fingerprint created_at""",
    ),
    Table(
        "messages",
        Message,
        """session external_id role person text at audience shared emotion reactions metadata
        scope name tool_calls tool_call_id revision withheld fingerprint""",
    ),
    Table(
        "memos",
        Memo,
        """external_id text kind fact_type topics person audience source_audience importance
        confidence metadata source attribute_keys status held_from held_until superseded_by pinned
        edited_by_operator state loop_type priority due_at repeat expires_at verbatim
        closed_at closed_by reinforcement_count
        last_reinforced_at refreshed_at decay_rate support strength scope retired_at created_at""",
    ),
    Table(
        "reinforcements",
        Reinforcement,
        """memo statement person message leans_on type similarity llm_verified weight said_at
        shapes_text topics attribute_keys metadata outdated_at outdated_by""",
        "memo__workspace",
    ),
    Table(
        "history",
        MemoChange,
        "memo action reasoning old_text other message confidence llm_verified operator at",
    ),
    Table("conflicts", Conflict, "older newer reasoning confidence_taken created_at resolved_at"),
    Table(
        "later_links",
        LaterLink,
        "memo message text confidence asks_to_forget created_at dismissed_at",
        "memo__workspace",
    ),
    Table(
        "subscriptions",
        ThreadSubscription,
        "memo thread last_message evaluated_at",
        "memo__workspace",
    ),
    Table(
        "playbooks",
        StoredPlaybook,
        "person version bullet_data hunch_data settled cited_memos moods_after night_ran_at",
        "person__workspace",
    ),
    Table(
        "playbook_versions",
        PlaybookVersion,
        "playbook number cause operator bullet_data created_at",
        "playbook__person__workspace",
    ),
    Table("receipts", MemoReceipt, "key fingerprint memo"),
    Table("tombstones", MessageTombstone, "key"),
)
