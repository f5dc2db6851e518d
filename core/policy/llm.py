from core.policy.section import PolicySection, number


class LlmPolicy(PolicySection):
    daily_calls: int = number(10_000, 0, 10**9, "Past this, the local engine works until 0:00 UTC.")
    daily_tokens: int = number(10_000_000, 0, 10**12, "The same cap, in tokens.")
    timeout_seconds: float = number(30, 0.01, 3600, "For one call.")
    tries: int = number(3, 1, 100, "Calls made for one valid answer.")
    reply_tokens: int = number(4000, 1, 1_000_000, "The longest answer, with its reasoning.")
