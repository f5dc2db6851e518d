"""Lays out all that a prompt could hold, in the order in which it matters."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from context.curation.curate import Curated
from context.curation.surfacing import Surfacing
from context.prompt import chat_messages
from context.prompt.ages import age_in_words
from context.prompt.background import Background
from context.prompt.budget import Item, Offer
from context.prompt.lines import heading_tokens, line, part
from context.retrieval.candidates import Candidate
from context.retrieval.forgetting import Forgetting
from context.retrieval.references import Reference
from context.turn.intent import Intent
from context.turn.turn import Turn
from core.tokens import MESSAGE_OVERHEAD, REPLY_OVERHEAD, count_tokens

# These many memos go before the background, so that a small budget still answers the question.
BEST_MEMOS = 3
# Of the speaker's instructions, and of the other readers', these many go before what is retrieved.
FIRM_INSTRUCTIONS = 10


@dataclass(frozen=True)
class Material:
    intent: Intent
    references: list[Reference]
    curated: Curated
    background: Background
    surfacing: Surfacing
    guidance: list[str]
    forgetting: Forgetting | None = None


def offer_for(turn: Turn, material: Material, budget: int) -> Offer:
    curated, system = material.curated, turn.request.system
    wrapping = MESSAGE_OVERHEAD + REPLY_OVERHEAD + count_tokens(f"{system}\n\n" if system else "")
    required = [Item(system, wrapping, source="system")]
    own, others, spare = _instructions(turn, curated.instructions)
    required += own
    essential = [line(c, turn.at, turn.readers.scope) for c in curated.open_loops if c.is_standing]
    essential += part("forgetting", forgetting=material.forgetting) if material.forgetting else []
    essential += [*others, *part("rules")]
    essential += [line(c, turn.at, turn.readers.scope) for c in curated.memos if c.is_standing]
    summary = part("summary", summary=material.background.summary)
    retrieved = _retrieved(turn, material)
    sections = {item.section for item in chain(required, essential, summary, retrieved, spare)} - {
        ""
    }
    recent = turn.history.recent if turn.request.held is None else []
    return Offer(
        required=[*required, *chat_messages.current(turn)],
        recent=list(chat_messages.spoken(turn, recent, budget)),
        essential=essential,
        summary=summary,
        older=list(chat_messages.spoken(turn, turn.history.older, budget)),
        retrieved=retrieved,
        spare=spare,
        headings={section: heading_tokens(section) for section in sections},
    )


def _instructions(
    turn: Turn, instructions: list[Candidate]
) -> tuple[list[Item], list[Item], list[Item]]:
    """The speaker's, others', and the surplus. Nothing that another says can fail this turn."""
    own: list[Item] = []
    others: list[Item] = []
    for candidate in instructions:
        is_own = candidate.memo.person in (None, turn.speaker)
        (own if is_own else others).append(line(candidate, turn.at, turn.readers.scope))
    firm = FIRM_INSTRUCTIONS
    return own[:firm], others[:firm], own[firm:] + others[firm:]


def _retrieved(turn: Turn, material: Material) -> list[Item]:
    curated, background, at = material.curated, material.background, turn.at
    memos = [
        line(candidate, at, turn.readers.scope)
        for candidate in curated.memos
        if not candidate.is_standing
    ]
    messages = [line(candidate, at, turn.readers.scope) for candidate in curated.recalled]
    themes = background.prior_themes
    last_met = age_in_words(themes.last_session_at, at) if themes.last_session_at else ""
    return [
        *(
            line(candidate, at, turn.readers.scope)
            for candidate in curated.open_loops
            if not candidate.is_standing
        ),
        *part("corrections", corrections=material.guidance),
        *memos[:BEST_MEMOS],
        *messages[:1],
        *part("state", turn=turn, material=material, today=f"{at:%A %Y-%m-%d}"),
        *part("relationship", person=background.relationship),
        *part("health", health=background.health),
        *part("themes", prior=themes, last_met=last_met),
        *filter(None, chain(*zip_longest(memos[BEST_MEMOS:], messages[1:]))),
        *part("references", references=material.references),
    ]
