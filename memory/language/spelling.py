"""Restore the apostrophes and short forms of hasty English, which the parser was not taught."""

import tomllib
from pathlib import Path

import regex

SPELLINGS: dict[str, str] = tomllib.loads(
    Path(__file__).with_name("spellings.toml").read_text("utf-8")
)
# Words inside addresses, paths, flags and inline code are left as they are.
WORD = regex.compile(r"`[^`]*`|(?<![\w'/@.=:#-])[A-Za-z][a-z']*/?(?![\w'/@=-]|\.\w)")


def respell(text: str) -> str:
    """Turn "im sure i dont" into "I'm sure I don't"."""
    return WORD.sub(_respelt, text.replace("’", "'"))


def _respelt(match: regex.Match[str]) -> str:
    word = match[0]
    spelt = SPELLINGS.get(word.lower(), word)
    return spelt[0].upper() + spelt[1:] if word[0].isupper() else spelt
