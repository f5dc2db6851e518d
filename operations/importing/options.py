from dataclasses import dataclass
from datetime import tzinfo

MAX_UNPACKED_MB = 2048


@dataclass(frozen=True)
class Options:
    """What a file may leave unsaid."""

    person: str | None = None
    kind: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    time_zone: tzinfo | None = None
    max_unpacked_mb: int = MAX_UNPACKED_MB
    dry_run: bool = False
