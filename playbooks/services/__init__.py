from playbooks.services.edit_playbook import (
    add_bullet,
    remove_bullet,
    replace_bullet,
    roll_back,
)
from playbooks.services.evolve_playbook import evolve_playbook, invite_probes
from playbooks.services.forget_memos import forget_memos
from playbooks.services.moods import forget_moods, write_moods
from playbooks.services.nights import Night, people_due, prune_traces, run_night
from playbooks.services.record_feedback import record_feedback
from playbooks.services.record_trace import record_trace

__all__ = [
    "Night",
    "add_bullet",
    "evolve_playbook",
    "forget_memos",
    "forget_moods",
    "invite_probes",
    "people_due",
    "prune_traces",
    "record_feedback",
    "record_trace",
    "remove_bullet",
    "replace_bullet",
    "roll_back",
    "run_night",
    "write_moods",
]
