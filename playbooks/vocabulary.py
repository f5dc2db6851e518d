"""The emotions and modes that a condition may name."""

import tomllib
from pathlib import Path
from typing import Any

MODES = ("chat", "coach", "game", "gratitude", "reminder", "support")


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


_EMOTIONS = read("emotions")
VALENCES: dict[str, float] = {name: entry["valence"] for name, entry in _EMOTIONS.items()}
EMOTION_NAMES: dict[str, str] = {
    word: name for name, entry in _EMOTIONS.items() for word in (name, *entry["also"])
}


def emotion_name(label: str | None) -> str | None:
    """Apps label emotions freely: "Sad" is sadness, and an unknown word stands for itself.

    Anything longer than a word could be a quotation, which a trace must not keep.
    """
    word = (label or "").strip().casefold()
    return EMOTION_NAMES.get(word, word if word.isidentifier() else None)
