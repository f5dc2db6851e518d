from core.policy.section import Section


class ContextPolicy(Section):
    pass
