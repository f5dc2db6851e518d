"""One turn: intent, retrieval, curation, surfacing, budget and rendering."""

from dataclasses import replace

from context.curation.curate import curate, keep_fitted, mark_outdated
from context.curation.gate import Gate
from context.curation.outdated import Changes
from context.curation.surfacing import surfacing_for
from context.prompt.background import Background, EarlierThemes, load_background
from context.prompt.compose import compose
from context.prompt.offer import Material, offer_for
from context.result import Context
from context.retrieval.aim import Aim
from context.retrieval.forgetting import forgetting_for
from context.retrieval.gather import gather
from context.retrieval.plan import plan_retrieval
from context.tracing import trace
from context.turn.deadline import Deadline
from context.turn.intent import decide_intent
from context.turn.lanes import carry_over
from context.turn.load import load_turn
from context.turn.request import ContextRequest
from context.turn.turn import Turn
from core import disk
from core.fallbacks import count_fallback
from core.models import Workspace
from memory.capture.words import TOPICS
from playbooks.bullets import Playbook, Situation
from playbooks.effects import apply
from playbooks.models.traces import new_id
from playbooks.selectors import active_playbook

TOPIC_CHARACTERS = 4000


def build_context(workspace: Workspace, request: ContextRequest, *, record: bool = True) -> Context:
    """With `record` off nothing is written: no trace, and nothing carried to the next turn."""
    turn = load_turn(workspace, request)
    situation = _situation(turn)
    context = _build(turn, situation)
    if not record:
        return context
    if not disk.is_nearly_out_of_room():
        with disk.skipped_if_full():
            return _recorded(context, situation)
    return replace(context, id=new_id(), degraded=[*context.degraded, "trace"])


def _recorded(context: Context, situation: Situation) -> Context:
    turn, request = context.turn, context.turn.request
    if turn.lane:
        carry_over(
            lane=turn.lane,
            turn=turn.history.turn,
            at=turn.now,
            mode=request.mode,
            emotion=request.emotion,
            surfaced=context.surfacing.allowed and "state" in context.prompt.remembered,
            private=turn.alone is not None,
        )
    return replace(context, id=trace(context, situation))


def _build(turn: Turn, situation: Situation) -> Context:
    policy = turn.policy
    deadline = Deadline(policy.deadline_seconds)
    playbook = active_playbook(turn.alone) if turn.alone else Playbook()
    effects = apply(playbook, situation)
    gate = Gate(turn, effects)

    intent = decide_intent(turn.signs())
    plan = plan_retrieval(turn, intent.depth, deadline)
    gathered = gather(turn, intent.depth, plan, effects)
    curated = curate(turn, gathered, gate, effects, deadline)
    for step, cause in deadline.causes.items():
        count_fallback(turn.workspace, step=step, cause=cause)
    changes = Changes(turn, gate)
    mark_outdated(curated, changes)
    material = Material(
        intent=intent,
        references=plan.references,
        curated=curated,
        recall=gathered.recall,
        background=load_background(turn, intent.depth, gate, gathered.candidates, changes),
        surfacing=surfacing_for(turn, curated),
        guidance=gate.unavoided(effects.guidance),
        forgetting=forgetting_for(turn),
    )

    budget = policy.budget_for(turn.request.budget)
    offer = offer_for(turn, material, budget)
    prompt = compose(
        offer, system=turn.request.system, budget=budget, history_share=policy.history_share
    )
    cut = [item.source for item in (*offer.essential, *offer.summary, *offer.retrieved)]
    cut = [name for name in cut if isinstance(name, str) and name not in prompt.remembered]
    degraded = [*deadline.degraded, *gathered.recall.degraded, *gate.degraded]
    return Context(
        turn=turn,
        intent=intent,
        references=plan.references,
        surfacing=material.surfacing,
        candidates=gathered.candidates,
        shown=keep_fitted(curated, in_block=prompt.remembered, in_history=prompt.verbatim),
        in_time_order=gathered.recall.aim == Aim.HISTORY or gathered.recall.only_last_time,
        unfetched=gathered.unfetched,
        background=_uncut(material.background, cut),
        guidance=[] if "corrections" in cut else material.guidance,
        playbook_version=playbook.version if turn.alone else None,
        applied=effects.applied,
        prompt=prompt,
        sections_dropped=[str(name) for name in cut],
        degraded=sorted(set(degraded)),
    )


def _situation(turn: Turn) -> Situation:
    text = turn.text[:TOPIC_CHARACTERS]
    return Situation(
        emotion=(turn.emotion and turn.emotion.primary) or None,
        mode=turn.mode or None,
        stage=turn.stage_number,
        topics=tuple(name for name, phrases in TOPICS.items() if phrases.find(text)),
        text=text,
        at=turn.now,
    )


def _uncut(background: Background, cut: list[object]) -> Background:
    return Background(
        summary=None if "summary" in cut else background.summary,
        prior_themes=EarlierThemes() if "themes" in cut else background.prior_themes,
        health=None if "health" in cut else background.health,
        mood=None if "state" in cut else background.mood,
        relationship=None if "relationship" in cut else background.relationship,
    )
