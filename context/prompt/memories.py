"""Gives each chosen memo and message its line, and says which lines need or repeat others."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from context.curation.curate import Curated
from context.prompt.budget import Item
from context.prompt.excerpts import shortened
from context.prompt.lines import SECTIONS, memo_line, message_line
from context.prompt.repeats import repeats
from context.retrieval.aim import Aim
from context.retrieval.candidates import Candidate
from context.retrieval.recall import Recall
from context.turn.turn import Turn

# The best messages are shown as search found them, and the rest are cut to so many characters.
# A history needs many messages, and little of each.
UNCUT, CHARACTERS, CHARACTERS_IN_A_HISTORY = 2, 320, 120
# A longer message is mostly about other things, so less of it is kept.
RAMBLING, CHARACTERS_OF_RAMBLING = 400, 160
FEW = 15


class Lines:
    def __init__(self, turn: Turn, curated: Curated, recall: Recall) -> None:
        memos, said = curated.all_memos, _as_shown(turn, curated.recalled, recall)
        self._items = _memo_lines(turn, curated) | _message_lines(turn, said)
        self.needs = {
            self._items[answer]: self._items[answer.question]
            for answer in said
            if answer.question and answer.question in said
        }
        self.covers: dict[Item, list[Item]] = defaultdict(list)
        for shown, needless in repeats(memos, said, keep_messages=recall.aim == Aim.HISTORY):
            self.covers[self._items[shown]].append(self._items[needless])

    def of(self, candidates: Iterable[Candidate]) -> list[Item]:
        return [self._items[candidate] for candidate in candidates]


def _as_shown(turn: Turn, recalled: list[Candidate], recall: Recall) -> dict[Candidate, str]:
    wanted = recall.cues.terms if recall.cues else ()
    whole, limit = len(recalled) if turn.is_staged else UNCUT, CHARACTERS
    if recall.aim == Aim.HISTORY and len(recalled) > FEW:
        whole, limit = 0, CHARACTERS_IN_A_HISTORY

    def cut(text: str) -> str:
        most = min(limit, CHARACTERS_OF_RAMBLING) if len(text) > RAMBLING else limit
        return shortened(text, wanted, most)

    return {
        candidate: candidate.text if place < whole else cut(candidate.text)
        for place, candidate in enumerate(recalled)
    }


def _memo_lines(turn: Turn, curated: Curated) -> dict[Candidate, Item]:
    memos = curated.all_memos
    people = {candidate.item.person_id for candidate in (*memos, *curated.recalled)}
    unnamed = turn.alone if turn.alone and people <= {turn.alone.pk} else None
    return {
        candidate: memo_line(
            turn,
            candidate,
            section="essentials" if candidate in curated.essentials else SECTIONS[candidate.slot],
            unnamed=unnamed,
        )
        for candidate in memos
    }


def _message_lines(turn: Turn, said: dict[Candidate, str]) -> dict[Candidate, Item]:
    """In time order, except that two sessions of one day are not shuffled together."""
    lines: dict[Candidate, Item] = {}
    began: dict[object, datetime] = {}
    for candidate in sorted(said, key=lambda candidate: candidate.message.at):
        message = candidate.message
        sitting = message.session_id, message.at.astimezone(turn.at.tzinfo).date()
        first = began.setdefault(sitting, message.at)
        lines[candidate] = message_line(turn, candidate, said[candidate], first)
    return lines
