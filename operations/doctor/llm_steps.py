"""One real call of each LLM step, about made-up text, for a workspace that is not kept."""

import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction
from django.utils import timezone

from context.curation.llm import ask_picks
from context.retrieval.candidates import Candidate, Slot
from context.retrieval.plan import ask_plan
from context.retrieval.references.llm import ask_references
from conversations.summaries.digest import Digest, Line
from conversations.summaries.engines import find_themes, summarise
from core import llm
from core.llm.trial import FAILED
from core.models import Workspace
from memory.capture import Utterance
from memory.capture.llm import extract
from memory.evolution.changes.llm import ask_changes
from memory.evolution.judge import Claim
from memory.evolution.judge.llm import judge, judge_reply
from memory.models import Memo
from operations.doctor.findings import Diagnosis
from operations.doctor.remedies import remedy_for, with_servers_words
from playbooks.advice import FEWEST_EPISODES, ask_for_advice
from playbooks.bullets import Situation
from playbooks.learning.evidence import Episode

MEMO, NEWS = "I live in Lyon.", "I have moved to Nantes."
SCENE: dict[str, Any] = {
    "text": "Where do I live?",
    "focus": [],
    "stage": None,
    "mode": "",
    "emotion": "",
}
IN_A_CONTEXT = ("references", "plan", "curation")
FASTER = "Turn reasoning off with MEMOTIDE_LLM_EXTRA, or raise context.deadline_seconds."
TOO_WEAK = "Use a stronger model. With this one, the local engine makes every decision."


def try_llm(policy_overrides: dict[str, Any]) -> Iterator[Diagnosis]:
    if not llm.enabled():
        yield Diagnosis("LLM", "It is off, so the local engine does every step.")
        return
    with transaction.atomic():
        workspace = Workspace.objects.create(
            name=uuid.uuid4().hex, policy_overrides=policy_overrides
        )
        yield from _try_steps(workspace)
        transaction.set_rollback(True)


def _try_steps(workspace: Workspace) -> Iterator[Diagnosis]:
    for name, step in _steps(workspace).items():
        subject = f"LLM {name}"
        try:
            yield _try_step(workspace, name, step)
        except llm.LlmUnavailable as error:
            yield Diagnosis(subject, with_servers_words(error), remedy_for(error))
            return  # The other steps would meet the same.
        except llm.LlmUnusable as error:
            if str(error) != FAILED:
                yield Diagnosis(subject, with_servers_words(error), remedy_for(error))
            elif name == "trial":
                yield Diagnosis(subject, FAILED, TOO_WEAK)
            else:
                yield Diagnosis(subject, "It is left to the local engine, because of the trial.")


def _try_step(workspace: Workspace, name: str, step: Callable[[], object]) -> Diagnosis:
    workspace.fallbacks.all().delete()
    started = time.monotonic()
    step()
    seconds, allowed = time.monotonic() - started, workspace.policy.context.deadline_seconds
    if fallback := workspace.fallbacks.first():
        raise llm.LlmUnusable(fallback.cause)
    if name in IN_A_CONTEXT and seconds > allowed:
        text = f"It took {seconds:.1f} s, and a context waits only {allowed:g} s."
        return Diagnosis(f"LLM {name}", text, FASTER)
    return Diagnosis(f"LLM {name}", f"It answered in {seconds:.1f} s.")


def _steps(workspace: Workspace) -> dict[str, Callable[[], object]]:
    now, wait = timezone.now(), workspace.policy.llm.timeout_seconds
    memo, news = Memo(text=MEMO, kind="fact"), Claim(NEWS, "fact", now)
    held, lines = [Claim(MEMO, "fact", now)], [Line("Ana", NEWS, now.date())]
    return {
        "trial": lambda: llm.check_trusted(workspace),
        "capture": lambda: extract(workspace, Utterance(MEMO, now)),
        "changes": lambda: ask_changes(workspace, [], NEWS, [(memo.kind, MEMO)]),
        "judge": lambda: judge(workspace, news, held),
        "thread replies": lambda: judge_reply(workspace, news, held),
        "summary": lambda: summarise(workspace, Digest(), lines),
        "themes": lambda: find_themes(workspace, lines, use_llm=True),
        "references": lambda: ask_references(workspace, SCENE, wait),
        "plan": lambda: ask_plan(workspace, SCENE, wait),
        "curation": lambda: ask_picks(workspace, SCENE, [Candidate(memo, Slot.MEMO)], wait),
        "playbook": lambda: ask_for_advice(
            workspace, [], [Episode(Situation(), ())] * FEWEST_EPISODES
        ),
    }
