"""Parts a reply's stance ("no, sorry,") from what it goes on to say."""

from dataclasses import dataclass

import regex

from ..lexicon import REPLIES

STANCES = (
    "courtesy",
    "adding",
    "announcing",
    "digressing",
    "confirming",
    "correcting",
    "disputing",
)
CUES = {phrase: stance for stance in STANCES for phrase in REPLIES[stance]}
# A cue is set off by punctuation, which tells "no, Thursday" from "no one came".
OPENER = regex.compile(
    r"(?:(?:that|this|it)(?:'s| is) )?(?:(\L<any>)\s*(?:[,.:;!—–]+|- |$)|(\L<bare>)\s)\s*",
    regex.IGNORECASE,
    any=list(CUES),
    bare=REPLIES["unpunctuated"],
)
VOUCHING = regex.compile(r"\b\L<phrases>\b", regex.IGNORECASE, phrases=REPLIES["vouching"])


@dataclass(frozen=True)
class Reply:
    cues: frozenset[str]
    body: str

    @property
    def objects(self) -> bool:
        return bool(self.cues & {"correcting", "disputing"})

    @property
    def agrees(self) -> bool:
        return not self.objects and ("confirming" in self.cues or self.vouches)

    @property
    def vouches(self) -> bool:
        return bool(VOUCHING.search(self.body))


def split_reply(text: str) -> Reply:
    cues, text = set(), text.strip().replace("’", "'")
    while match := OPENER.match(text):
        cues.add(CUES.get((match[1] or match[2]).lower(), "courtesy"))
        text = text[match.end() :]
    return Reply(frozenset(cues), text[:1].upper() + text[1:])
