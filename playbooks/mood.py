"""One day's mood, from the emotions that a person's messages carry or state."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from core.language.emotions import EMOTION_NAMES, VALENCES, emotion_name

USUAL_INTENSITY = 5
STATED = re.compile(
    r"\bi(?:['’]m| am| feel|['’]ve been| have been)(?: feeling)?"
    r"(?: (?:so|very|really|quite|pretty|rather|a bit|a little))* (\w+)\b(?! (?:for|to)\b)"
)


@dataclass(frozen=True)
class Feeling:
    name: str
    intensity: float = USUAL_INTENSITY

    @property
    def value(self) -> float:
        return VALENCES[self.name] * (0.5 + self.intensity / 20)


def feeling_of(emotion: Mapping[str, Any] | None, text: str) -> Feeling | None:
    """The app's label if there is one, else a plain statement such as "I feel lonely"."""
    if emotion and (name := emotion_name(emotion.get("primary"))) in VALENCES:
        return Feeling(name, emotion.get("intensity", USUAL_INTENSITY))
    stated = [word for word in STATED.findall(text.lower()) if word in EMOTION_NAMES]
    return Feeling(EMOTION_NAMES[stated[0]]) if stated else None


def mood_of(feelings: Sequence[Feeling]) -> tuple[float, str]:
    """The mean, and a note that is made only of the names of emotions."""
    counts = Counter(feeling.name for feeling in feelings).most_common(3)
    note = ", ".join(f"{name} ({count} of {len(feelings)})" for name, count in counts)
    return round(fmean(feeling.value for feeling in feelings), 3), f"{note.capitalize()}."
