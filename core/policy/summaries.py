from typing import Any

from core.policy.section import PolicySection, number


def messages(default: int, help: str) -> Any:
    return number(default, 1, 10**9, help)


class SummariesPolicy(PolicySection):
    first_at: int = messages(30, "Messages in a session before its first summary.")
    kept_verbatim: int = messages(15, "The latest messages, which a summary leaves out.")
    again_every: int = messages(20, "New messages before it is brought up to date.")
    reflection_first_at: int = messages(20, "As “first at”, in a reflection.")
    reflection_kept_verbatim: int = messages(12, "As “kept verbatim”, in a reflection.")
    reflection_again_every: int = messages(15, "As “again every”, in a reflection.")
    tokens: int = number(500, 1, 100_000, "The longest summary.")
    themes: int = number(5, 1, 100, "Themes kept for a session.")
    quiet_minutes: int = number(30, 1, 525_600, "Silence before a session's themes are taken.")
