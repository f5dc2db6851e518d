"""Lays out all that a prompt could hold, in the order in which it matters."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from context.curation.curate import Curated
from context.curation.surfacing import Surfacing
from context.prompt import chat_messages
from context.prompt.ages import age_in_words
from context.prompt.background import Background
from context.prompt.budget import Item, Offer
from context.prompt.lines import heading_tokens, part
from context.prompt.memories import Lines
from context.retrieval.candidates import Candidate
from context.retrieval.forgetting import Forgetting
from context.retrieval.recall import Recall
from context.retrieval.references import Reference
from context.turn.intent import Intent
from context.turn.turn import Turn
from core.tokens import MESSAGE_OVERHEAD, REPLY_OVERHEAD, count_tokens

# These many go before the background, so that a small budget still answers the question.
BEST_MEMOS, BEST_MESSAGES = 3, 2
# Of the speaker's instructions, and of the other readers', these many go before what is retrieved.
FIRM_INSTRUCTIONS = 10
TOKENS_FOR_A_MEMO = 100


@dataclass(frozen=True)
class Material:
    intent: Intent
    references: list[Reference]
    curated: Curated
    recall: Recall
    background: Background
    surfacing: Surfacing
    guidance: list[str]
    forgetting: Forgetting | None = None


def offer_for(turn: Turn, material: Material, budget: int) -> Offer:
    curated, system = material.curated, turn.request.system
    wrapping = MESSAGE_OVERHEAD + REPLY_OVERHEAD + count_tokens(f"{system}\n\n" if system else "")
    required = [Item(system, wrapping, source="system")]
    lines = Lines(turn, curated, material.recall)
    own, others, spare = _instructions(turn, curated.instructions, lines)
    required += own
    essential = lines.of(c for c in curated.open_loops if c.is_standing)
    essential += part("forgetting", forgetting=material.forgetting) if material.forgetting else []
    essential += lines.of(c for c in curated.essentials if c.is_vital)
    essential += [*others, *part("rules")]
    essential += lines.of(c for c in curated.essentials if not c.is_vital)
    essential += lines.of(c for c in curated.memos if c.is_standing)
    summary = part("summary", summary=material.background.summary)
    retrieved = _retrieved(turn, material, lines)
    recent = turn.history.recent if turn.request.held is None else []
    return Offer(
        required=[*required, *chat_messages.current(turn)],
        recent=list(chat_messages.spoken(turn, recent, budget)),
        essential=essential,
        summary=summary,
        older=list(chat_messages.spoken(turn, turn.history.older, budget)),
        retrieved=retrieved,
        spare=spare,
        retrieved_limit=_retrieved_limit(turn, lines.of(curated.memos[:1])),
        headings=_headings([*required, *essential, *summary, *retrieved, *spare]),
        needs=lines.needs,
        covers=lines.covers,
    )


def _instructions(
    turn: Turn, instructions: list[Candidate], lines: Lines
) -> tuple[list[Item], list[Item], list[Item]]:
    """The speaker's, others', and the surplus. Nothing that another says can fail this turn."""
    own: list[Item] = []
    others: list[Item] = []
    for candidate in instructions:
        is_own = candidate.memo.person in (None, turn.speaker)
        (own if is_own else others).extend(lines.of([candidate]))
    firm = FIRM_INSTRUCTIONS
    return own[:firm], others[:firm], own[firm:] + others[firm:]


def _retrieved(turn: Turn, material: Material, lines: Lines) -> list[Item]:
    curated, background, at = material.curated, material.background, turn.at
    memos = lines.of(c for c in curated.memos if not c.is_standing and c not in curated.essentials)
    messages = lines.of(curated.recalled)
    themes = background.prior_themes
    last_met = age_in_words(themes.last_session_at, at) if themes.last_session_at else ""
    return [
        *lines.of(c for c in curated.open_loops if not c.is_standing),
        *part("corrections", corrections=material.guidance),
        *memos[:BEST_MEMOS],
        *messages[:BEST_MESSAGES],
        *part("state", turn=turn, material=material, today=f"{at:%A %Y-%m-%d}"),
        *part("relationship", person=background.relationship),
        *part("health", health=background.health),
        *part("themes", prior=themes, last_met=last_met),
        *filter(None, chain(*zip_longest(memos[BEST_MEMOS:], messages[BEST_MESSAGES:]))),
        *part("references", references=material.references),
    ]


def _retrieved_limit(turn: Turn, best_memo: list[Item]) -> float:
    """A request for more memos than usual gets more room, and so does a long best memo."""
    if turn.is_staged:
        return float("inf")
    usual = turn.policy.retrieved_tokens
    more = max(0, turn.max_memos - turn.policy.max_memos) * TOKENS_FOR_A_MEMO
    return usual + more + sum(item.tokens for item in best_memo if 2 * item.tokens > usual)


def _headings(items: list[Item]) -> dict[str, int]:
    sections = {name: heading_tokens(name) for name in {item.section for item in items} - {""}}
    days = {item.heading for item in items} - {""}
    return sections | {heading: count_tokens(f"{heading}\n") for heading in days}
