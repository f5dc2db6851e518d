"""The words for relatives and partners."""

from dataclasses import dataclass

from core.language.wordlists import SHARED, read_table


@dataclass(frozen=True)
class Relative:
    name: str
    """The plain word: "mother" for "mum"."""
    sex: str
    """`female`, `male` or `either`."""
    is_family: bool


RELATIVES = {
    word: Relative(name, sex, group == "family")
    for group, by_sex in read_table(SHARED, "data/kinship.toml").items()
    for sex, names in by_sex.items()
    for name, others in names.items()
    for word in (name, *others)
}


def written_forms(word: str) -> list[str]:
    """A relative's word as it stands in a sentence, written for `Phrases`."""
    endings = ("", "s", "'s", "s'", "-in-law*")
    return [word + ending for ending in endings]
