"""Tells from a passage's words alone whether it may report a change to anything at all.

Most talk reports none, and is spared the change model. `training/news.py` fits the weights.
"""

from pathlib import Path

from memory.capture.local.classifier import Classifier
from memory.capture.local.features import word_features
from memory.inference.passages import Passage

NEWS = Classifier("news", "", word_features, embeds=False, folder=Path(__file__).parent)


def newsworthiness(passage: Passage) -> float:
    return 1.0 if passage.is_short_reply else NEWS.score(passage.text).of("news")
