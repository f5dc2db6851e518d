from django.db import transaction
from django.db.models import Max

from conversations.models import Person
from playbooks.advice import ask_for_advice
from playbooks.episodes import HAS_FEEDBACK, episodes_of, latest_traces
from playbooks.learning.curate import Delta
from playbooks.learning.cycle import run_cycle
from playbooks.models import PlaybookVersion, StoredPlaybook
from playbooks.models.playbooks import dump
from playbooks.services.read_replies import read_replies
from playbooks.services.storing import lock_playbook, save_bullets


def evolve_playbook(*, person: Person, local: bool = False) -> list[Delta]:
    """Runs the cycle if there is feedback that it has not seen. Returns what changed."""
    read_replies(person=person)
    unseen = person.traces.filter(HAS_FEEDBACK, reviewed=False)
    if not unseen.exists():
        return []
    before = StoredPlaybook.objects.get_or_create(person=person)[0]
    traces = latest_traces(person, before.evidence_after)
    episodes = episodes_of(person, traces)
    advice = None if local else ask_for_advice(person.workspace, before.bullets, episodes)
    with transaction.atomic():
        stored = lock_playbook(person)
        # Feedback, an edit or another worker's run may have come in while the LLM was thinking.
        if not unseen.exists():
            return []
        if (latest := latest_traces(person, stored.evidence_after))[: len(traces)] != traces:
            advice = None
        cap = person.workspace.policy.playbooks.max_bullets
        outcome = run_cycle(stored.bullets, episodes_of(person, latest), cap, advice)
        unseen.update(reviewed=True, counted=True)
        person.traces.filter(pk__in=[latest[i].pk for i in outcome.outdated]).update(outdated=True)
        stored.hunch_data, stored.settled = dump(outcome.hunches), list(outcome.settled)
        return save_bullets(stored, outcome.bullets, PlaybookVersion.Cause.CYCLE)


@transaction.atomic
def invite_probes(*, person: Person) -> None:
    """Someone who was shown no memo has nothing to mark, so asking to evolve also starts probes.

    It does so only once for an app that never marks memos, where probes would teach nothing.
    """
    stored = lock_playbook(person)
    if stored.probing_after is None or person.traces.exclude(helpful=[], harmful=[]).exists():
        stored.probing_after = person.traces.aggregate(last=Max("pk", default=0))["last"]
        stored.save(update_fields=["probing_after"])
