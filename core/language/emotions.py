"""The emotions that Memotide knows, and the words that apps and people use for them."""

from core.language.wordlists import SHARED, read_table

_EMOTIONS = read_table(SHARED, "data/emotions.toml")
VALENCES: dict[str, float] = {name: entry["valence"] for name, entry in _EMOTIONS.items()}
EMOTION_NAMES: dict[str, str] = {
    word: name for name, entry in _EMOTIONS.items() for word in (name, *entry["also"])
}
SAD_EMOTIONS = frozenset(name for name, entry in _EMOTIONS.items() if entry.get("sad"))


def emotion_name(label: str | None) -> str | None:
    """Apps label emotions freely: "Sad" is sadness, and an unknown word stands for itself.

    Anything longer than a word could be a quotation, which a trace must not keep.
    """
    word = (label or "").strip().casefold()
    return EMOTION_NAMES.get(word, word if word.isidentifier() else None)


def is_sad(label: str | None) -> bool:
    return emotion_name(label) in SAD_EMOTIONS
