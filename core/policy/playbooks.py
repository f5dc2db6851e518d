from core.policy.section import Section


class PlaybooksPolicy(Section):
    pass
