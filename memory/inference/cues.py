from core.language.phrases import phrase_lists
from core.language.wordlists import read_table

CUES = {
    name: phrase_lists(lists, loose=True)
    for name, lists in read_table("memory.inference", "data/cues.toml").items()
}


def has_forgetting_cue(text: str) -> bool:
    return any(phrases.within(text) for phrases in CUES["forgetting"].values())


def ends_a_series(text: str) -> bool:
    return CUES["series"]["ending"].within(text)
