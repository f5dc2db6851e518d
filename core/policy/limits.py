from core.policy.section import PolicySection, number

KIB, MIB, GIB = 2**10, 2**20, 2**30


class LimitsPolicy(PolicySection):
    request_bytes: int = number(10 * MIB, 512, GIB, "The largest body of a request.")
    messages_per_request: int = number(1000, 2, 1_000_000, "Messages in one request.")
    message_characters: int = number(200_000, 50, 100_000_000, "The longest message.")
    memo_characters: int = number(10_000, 50, 1_000_000, "The longest memo.")
    metadata_bytes: int = number(16 * KIB, 32, 100 * MIB, "The largest metadata, as JSON.")
    metadata_depth: int = number(10, 1, 100, "How deeply metadata may nest.")
    requests_per_minute: int = number(6000, 1, 1_000_000_000, "For each key.")
