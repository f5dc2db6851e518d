"""What a context considered and spent, in one shape whether it was just built or is a trace."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from context.result import Context
from context.retrieval.candidates import Reason
from conversations.models import Message, Person
from memory.models import Memo
from operations.admin.charts import Segment, stack
from playbooks.models import PlaybookVersion, Trace
from playbooks.wording import describe

REASONS = dict(Reason.choices)
PARTS = {
    "required": "system, instructions and message",
    "retrieved": "retrieved",
    "recent": "recent turns",
    "essential": "essentials",
    "summary": "summary",
    "older": "older turns",
}
# Against a budget that is hardly touched, every part would be too thin to see.
ZOOM_BELOW = 0.2


@dataclass(frozen=True)
class InspectedItem:
    item: Memo | Message | None
    kept: bool
    reason: str
    score: float
    feedback: str = ""

    @property
    def is_message(self) -> bool:
        return isinstance(self.item, Message)

    @property
    def why(self) -> str:
        return REASONS.get(self.reason, self.reason)


@dataclass(frozen=True)
class Budget:
    used: int
    limit: int
    parts: Mapping[str, int]

    @property
    def zoomed(self) -> bool:
        return self.used < self.limit * ZOOM_BELOW

    @property
    def bar(self) -> list[Segment]:
        """Parts are sized line by line and the prompt as a whole, so they are scaled to add up."""
        ends = list(accumulate(self.parts.get(name, 0) for name in PARTS))
        scaled = [round(end * self.used / (ends[-1] or 1)) for end in ends]
        sizes = (end - start for start, end in pairwise([0, *scaled]))
        parts = dict(zip(PARTS.values(), sizes, strict=True))
        return stack(parts, self.used if self.zoomed else self.limit)


def of_context(context: Context) -> list[InspectedItem]:
    return _ranked(
        InspectedItem(
            each.item, each.kept, each.reason, each.score if each.is_memo else each.relevance
        )
        for each in context.candidates
    )


def of_trace(trace: Trace) -> list[InspectedItem]:
    """What has been deleted since has no item."""
    recalled = trace.details.get("messages", [])
    memos = Memo.objects.in_bulk([each["memo"] for each in trace.candidates])
    rows = Message.objects.select_related("audience", "person", "session")
    messages = rows.in_bulk([each["message"] for each in recalled])
    marks = {key: mark for mark in ("used", "helpful", "harmful") for key in getattr(trace, mark)}
    findings = [
        InspectedItem(
            memos.get(c["memo"]), c["shown"], c["reason"], c["score"], marks.get(c["memo"], "")
        )
        for c in trace.candidates
    ]
    findings += [
        InspectedItem(messages.get(c["message"]), c["kept"], c["reason"], c["relevance"])
        for c in recalled
    ]
    return _ranked(findings)


def bullets_applied(person: Person | None, version: int | None, ids: list[str]) -> list[str]:
    stored = PlaybookVersion.objects.filter(playbook__person=person, number=version or 0).first()
    return [describe(bullet) for bullet in (stored.bullets if stored else ()) if bullet.id in ids]


def _ranked(findings: Iterable[InspectedItem]) -> list[InspectedItem]:
    """What a rule kept out comes before what was merely not relevant."""
    return sorted(findings, key=lambda f: (f.reason == Reason.IRRELEVANT, f.is_message, -f.score))
