"""The change model reads only English. In other languages, nearness alone makes a link."""

from collections.abc import Sequence

from core.language import is_english
from core.language.phrases import Phrases
from memory.evolution.changes.findings import UNSURE, Finding, Outcome
from memory.evolution.changes.nearby import Pair
from memory.evolution.judge.lexicon import FOREIGN

NEWS = Phrases(FOREIGN["changes"] | FOREIGN["news"], loose=True)
#: An embedder that was trained on English finds any two texts of another language rather alike.
NEAR, NEAR_WITH_NEWS = 1.0, 0.3
QUESTION_MARKS = ("?", "？", "؟")


def link_by_nearness(pairs: Sequence[Pair]) -> list[Finding]:
    for pair in pairs[:1]:
        text = pair.passage.text
        is_near = pair.nearness >= (NEAR_WITH_NEWS if NEWS.within(text) else NEAR)
        only_asks = text.endswith(QUESTION_MARKS) and not NEWS.within(text)
        if is_near and not only_asks and not is_english(pair.memo.text):
            return [Finding(pair, Outcome.LINK, UNSURE)]
    return []
