"""Restore the apostrophes and short forms of hasty English, which the parser was not taught."""

import regex

from core.language.wordlists import SHARED, read_table

SPELLINGS: dict[str, str] = read_table(SHARED, "data/spellings.toml")
# Words inside addresses, paths, flags and inline code are left as they are.
WORD = regex.compile(r"`[^`]*`|(?<![\w'/@.=:#-])[A-Za-z][a-z']*/?(?![\w'/@=-]|\.\w)")


def respell(text: str) -> str:
    """Turn "im sure i dont" into "I'm sure I don't"."""
    return WORD.sub(_respelt, text.replace("’", "'"))


def _respelt(match: regex.Match[str]) -> str:
    word = match[0]
    spelt = SPELLINGS.get(word.lower(), word)
    return spelt[0].upper() + spelt[1:] if word[0].isupper() else spelt
