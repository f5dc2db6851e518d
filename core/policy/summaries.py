from core.policy.section import Section


class SummariesPolicy(Section):
    pass
