"""Keep passwords, PINs, keys and card numbers out of captured memos."""

from collections.abc import Iterable

from core.language.phrases import Phrases
from memory.capture.secrets.named import NAMES, named_values
from memory.capture.secrets.shapes import shaped_values
from memory.capture.statements import Statement, Utterance


def states_secret(text: str) -> bool:
    return any(shaped_values(text)) or any(named_values(text))


def names_secret(text: str) -> bool:
    """True of "What is your PIN?", whose answer is one however it is worded."""
    return NAMES.within(text)


def without_secrets(statements: Iterable[Statement], utterance: Utterance) -> list[Statement]:
    """A statement may carry a secret that only another sentence calls one."""
    harmless = [statement for statement in statements if not states_secret(statement.text)]
    if not harmless:
        return []
    values = [*shaped_values(utterance.text), *named_values(utterance.text)]
    for index in {index for statement in harmless for index in statement.uses_turns}:
        values += named_values(utterance.earlier[index].text)
    return [s for s in harmless if not _quotes(" ".join([s.text, *s.topics]), values)]


def _quotes(text: str, values: list[str]) -> bool:
    folded = text.casefold()
    present = {value for value in values if value.casefold() in folded}
    return bool(present and Phrases(present).find(text))
