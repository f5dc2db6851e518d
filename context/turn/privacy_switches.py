"""What the people at a turn have asked for. The strictest wish holds for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from conversations.models import Person


@dataclass(frozen=True)
class PrivacySwitches:
    cross_session_recall: bool
    session_continuity: bool
    remember_agreements: bool
    pattern_insights: bool
    low_trust: bool
    topics_to_avoid: tuple[str, ...]


def privacy_switches(people: Sequence[Person]) -> PrivacySwitches:
    avoided = (t for person in people for t in person.preferences.get("topics_to_avoid") or ())
    return PrivacySwitches(
        cross_session_recall=all(person.cross_session_recall for person in people),
        session_continuity=all(person.session_continuity for person in people),
        remember_agreements=all(person.remember_agreements for person in people),
        pattern_insights=bool(people) and all(person.pattern_insights for person in people),
        low_trust=any(person.trust_level == Person.Trust.LOW for person in people),
        topics_to_avoid=tuple(dict.fromkeys(avoided)),
    )
