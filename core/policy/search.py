from core.policy.section import Section


class SearchPolicy(Section):
    pass
