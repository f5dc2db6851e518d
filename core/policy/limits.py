from pydantic import PositiveInt

from core.policy.section import Section


class LimitsPolicy(Section):
    request_bytes: PositiveInt = 10 * 1024 * 1024
    messages_per_request: PositiveInt = 1000
    message_characters: PositiveInt = 200_000
    memo_characters: PositiveInt = 10_000
    metadata_bytes: PositiveInt = 16 * 1024
    metadata_depth: PositiveInt = 10
    requests_per_minute: PositiveInt = 6000
