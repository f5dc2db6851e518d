"""spaCy's small English pipeline, loaded on first use and shared by all threads."""

from __future__ import annotations

import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from core.downloads import conda_package

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PACKAGE = "spacy-model-en_core_web_sm ==3.8.0"
MAX_CHARACTERS = 5_000
MAX_VOCABULARY = 400_000
#: spaCy takes quadratic time over a run of symbols. Spaces in their place keep every offset.
EXTRA_SYMBOLS = regex.compile(r"[^\w\s]{20}\K[^\w\s]+")

_lock = threading.Lock()


def prepare() -> Path:
    """Download the model unless it is cached, and return its folder."""
    return next(conda_package(PACKAGE).glob("**/en_core_web_sm-*/config.cfg")).parent


def parse(text: str) -> Doc:
    """Parse the first `MAX_CHARACTERS` of a text. The result is shared, so do not change it."""
    return _parse(text[:MAX_CHARACTERS], skipped=())


def parse_grammar(text: str) -> Doc:
    """The same without named entities, which take much of the time."""
    return _parse(text[:MAX_CHARACTERS], skipped=("ner",))


@lru_cache(maxsize=512)
def _parse(text: str, skipped: tuple[str, ...]) -> Doc:
    with _lock:
        # spaCy keeps every word that it has ever seen, which would grow a worker without bound.
        if len(_pipeline().vocab.strings) > MAX_VOCABULARY:
            _pipeline.cache_clear()
        plain = EXTRA_SYMBOLS.sub(lambda run: " " * len(run[0]), text)
        return _pipeline()(plain.encode(errors="replace").decode(), disable=skipped)


@cache
def _pipeline() -> Language:
    # Importing spaCy takes a second and 100 MB, which a process that never parses is spared.
    import spacy

    return spacy.load(prepare(), exclude=["senter"])
