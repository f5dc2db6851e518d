"""Every tunable number, with its default. A workspace stores only what it overrides."""

from core.policy.context import ContextPolicy
from core.policy.limits import LimitsPolicy
from core.policy.llm import LlmPolicy
from core.policy.memos import MemosPolicy
from core.policy.playbooks import PlaybooksPolicy
from core.policy.search import SearchPolicy
from core.policy.section import PolicySection
from core.policy.summaries import SummariesPolicy


class Policy(PolicySection):
    limits: LimitsPolicy = LimitsPolicy()
    llm: LlmPolicy = LlmPolicy()
    memos: MemosPolicy = MemosPolicy()
    search: SearchPolicy = SearchPolicy()
    context: ContextPolicy = ContextPolicy()
    summaries: SummariesPolicy = SummariesPolicy()
    playbooks: PlaybooksPolicy = PlaybooksPolicy()
