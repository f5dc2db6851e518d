"""The phrases that a turn's rules look for."""

from core.language.phrases import phrase_lists
from core.language.wordlists import read_table

CUES = phrase_lists(read_table("context", "data/cues.toml"), loose=True)
