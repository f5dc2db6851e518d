from core.policy.section import PolicySection, number, switch


class PlaybooksPolicy(PolicySection):
    max_bullets: int = number(24, 1, 200, "In one person's playbook.")
    probes: bool = switch(True, "Whether prompts try a few other memos, to learn if they help.")
    night_hour: int = number(3, 0, 23, "When the nightly run starts, in each person's time zone.")
    trace_days: int = number(30, 1, 3650, "How long a trace is kept, and takes feedback.")
