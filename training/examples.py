"""The model-labelled examples, and the variations of them that each epoch sees.

A file holds groups: a memo on one line, then indented lines of `label: message`. Earlier turns
come before ` || `. `A: ` marks the assistant's, and `Name: ` another speaker's.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from memory.inference.cues import has_forgetting_cue
from memory.inference.passages import ANY_MEMO, ASSISTANT, SELF, Effect, Passage

FOLDER = Path(__file__).with_name("examples")
EMBEDDER = "Xenova/all-MiniLM-L6-v2"
#: Both leave the memo untouched. `talk` reports no change to anything, and `other` may.
TALK, OTHER = "talk", "other"
SPEAKER = re.compile(r"(A|\w[a-zà-ÿ]+): (.+)")
ACKNOWLEDGEMENTS = (
    "Noted.",
    "Got it, thanks for telling me.",
    "Okay, I'll keep that in mind.",
    "Thanks for sharing. How can I help?",
    "Here are a few ideas to start with. Let me know if you would like more.",
    "Hi! What can I do for you today?",
)
THANKS = ("thanks", "ok", "yes please", "great, thank you!", "sounds good", "no thats all", "lol")
#: Two texts this far apart are taken to be about different things.
UNRELATED_MEMOS, UNRELATED_MESSAGE = 0.3, 0.42
#: These shares of the messages that change something, and of the rest, also meet another's memo.
NEWS_MISMATCHED, REST_MISMATCHED, CROWD = 0.4, 0.1, 80


@dataclass(frozen=True)
class Example:
    memo: str
    passage: Passage
    label: str

    @property
    def effect(self) -> Effect:
        return Effect.UNTOUCHED if self.label in (TALK, OTHER) else Effect(self.label)


def read_examples(folder: Path = FOLDER) -> list[Example]:
    return [example for path in sorted(folder.glob("*.txt")) for example in _read(path)]


def _read(path: Path) -> Iterator[Example]:
    memo = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.startswith(" "):
            memo = line
            continue
        label, _, message = line.strip().partition(": ")
        if not (memo and message and label in (TALK, OTHER, *Effect)):
            raise ValueError(f"{path.name}, line {number}: expected a label and a message.")
        yield Example(memo, passage_of(message), label)


def passage_of(message: str) -> Passage:
    *earlier, (speaker, text) = map(_turn, message.split(" || "))
    return Passage(text, "" if speaker == SELF else speaker, tuple(earlier))


def _turn(text: str) -> tuple[str, str]:
    if (named := SPEAKER.fullmatch(text)) and text[0].isupper():
        return ASSISTANT if named[1] == "A" else named[1], named[2]
    return SELF, text


def varied(
    examples: Sequence[Example], vector: Callable[[str], np.ndarray], chance: random.Random
) -> list[Example]:
    """One epoch's examples: each in a random setting, and some put to a memo that is not theirs."""
    chatter = [e.passage.text for e in examples if e.label == TALK and not e.passage.before]
    replies = [words for e in examples for who, words in e.passage.before if who == ASSISTANT]
    shares = (REST_MISMATCHED if e.label in (TALK, OTHER) else NEWS_MISMATCHED for e in examples)
    strangers = [e for e, share in zip(examples, shares, strict=True) if chance.random() < share]
    mismatched = [found for e in strangers if (found := _mismatched(e, examples, vector, chance))]
    news = [e for e in examples if e.effect is not Effect.UNTOUCHED and _stands_alone(e)]
    afterwords = [_afterword(e, chance) for e in chance.sample(news, len(news) // 40)]
    made = (*mismatched, *afterwords, *_requests(examples, chance), *_sequels(examples, chance))
    return [
        _retyped(_in_a_session(example, chatter, replies, chance), chance)
        for example in (*examples, *made)
    ]


def _requests(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Whether a message asks to forget anything. An `other` may, so it is no example of not."""
    for example in examples:
        if example.label != OTHER and has_forgetting_cue(example.passage.text):
            label = Effect.FORGET if example.effect is Effect.FORGET else TALK
            if chance.random() < 0.6:
                yield Example(ANY_MEMO, example.passage, label)


def _sequels(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """A memo in someone's own words is read after what it replaced, and can change again."""
    for memo, grouped in groupby(filter(_stands_alone, examples), lambda example: example.memo):
        group = list(grouped)
        updates = [example for example in group if example.effect is Effect.UPDATE]
        if len(group) > 2 and updates and chance.random() < 0.12:
            first = chance.choice(updates)
            then = chance.choice([example for example in group if example is not first])
            if then.effect in (Effect.UPDATE, Effect.UNTOUCHED):
                yield replace(then, memo=f"{memo} {first.passage.text}")


def _stands_alone(example: Example) -> bool:
    return not (example.passage.before or example.passage.speaker)


def _mismatched(
    example: Example,
    examples: Sequence[Example],
    vector: Callable[[str], np.ndarray],
    chance: random.Random,
) -> Example | None:
    """A message is compared with its nearest memos, and most of those are about something else."""
    said, own = vector(example.passage.text), vector(example.memo)
    memos = [
        other.memo
        for other in chance.sample(examples, CROWD)
        if vector(other.memo) @ own < UNRELATED_MEMOS
        and vector(other.memo) @ said < UNRELATED_MESSAGE
    ]
    nearest = max(memos, key=lambda memo: vector(memo) @ said, default=None)
    return Example(nearest, example.passage, OTHER) if nearest else None


def _afterword(example: Example, chance: random.Random) -> Example:
    """News in an earlier turn is that turn's doing, not this one's."""
    before = (SELF, example.passage.text), (ASSISTANT, chance.choice(ACKNOWLEDGEMENTS))
    return Example(example.memo, Passage(chance.choice(THANKS), before=before), TALK)


def _in_a_session(
    example: Example, chatter: Sequence[str], replies: Sequence[str], chance: random.Random
) -> Example:
    """Most examples are written alone, but most messages follow others."""
    if not _stands_alone(example) or len(example.passage.text.split()) > 20:
        return example
    acknowledgement = ASSISTANT, chance.choice(ACKNOWLEDGEMENTS)
    settings = [
        (),
        ((SELF, example.memo),),
        ((SELF, example.memo), acknowledgement),
        ((SELF, chance.choice(chatter)), acknowledgement),
        ((ASSISTANT, chance.choice(replies)),),
    ]
    [before] = chance.choices(settings, weights=[80, 4, 4, 5, 7])
    return replace(example, passage=replace(example.passage, before=before))


def _retyped(example: Example, chance: random.Random) -> Example:
    """Capitals and a full stop must not be what tells one label from another."""
    text = example.passage.text
    [text] = chance.choices(
        [text, text.lower().rstrip("."), text[0].upper() + text[1:] + "." * text[-1].isalnum()],
        weights=[70, 12, 18],
    )
    return replace(example, passage=replace(example.passage, text=text))
