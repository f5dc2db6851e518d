"""The word lists that capture reads, from the data files beside this module."""

from core.language.kinship import RELATIVES, written_forms
from core.language.phrases import Phrases, phrase_lists
from core.language.wordlists import read_table
from core.language.words import VAGUE_NOUNS

DISCOURSE = phrase_lists(read_table(__name__, "discourse.toml"))
GRAMMAR = phrase_lists(read_table(__name__, "grammar.toml"))
CUES = phrase_lists(read_table(__name__, "cues.toml"))
TOPICS = phrase_lists(read_table(__name__, "topics.toml"))
LANGUAGES = {
    code: phrase_lists(table) for code, table in read_table(__name__, "languages.toml").items()
}
SECRETS = read_table(__name__, "secrets.toml")

_FAMILY = [word for word, relative in RELATIVES.items() if relative.is_family]
GRAMMAR["vague_nouns"] = Phrases(VAGUE_NOUNS)
GRAMMAR["companions"] = Phrases([*GRAMMAR["companions"], *RELATIVES])
TOPICS["family"] = Phrases(
    [*TOPICS["family"], *(form for word in _FAMILY for form in written_forms(word))]
)
