"""Sentences that make memos. A person has one home and one job, so some of them supersede."""

import re

PEOPLE = ("ana", "ben", "eva")
TOWNS = "Oslo Zagreb Dublin Madrid Prague Kyoto Lisbon Munich Cairo Geneva Helsinki Toronto"
FRAMES = {
    "My sister lives in {}.": TOWNS,
    "I work as a {} at the moment.": "plumber dentist florist barber chemist welder butcher lawyer",
    "I'm severely allergic to {}.": "penicillin shellfish latex walnuts ibuprofen sesame pollen",
}
CHANGES = [
    "my sister has just moved to {}",
    "i quit that job, im a {} now",
    "turns out it's {} that I'm allergic to",
]
FRAME_OF = {marker: frame for frame, markers in FRAMES.items() for marker in markers.split()}
MARKER = re.compile("|".join(FRAME_OF), re.IGNORECASE)
SPELT = {marker.lower(): marker for marker in FRAME_OF}
QUESTION = "Where does my sister live, what do I work as, and what am I allergic to?"


def sentence(marker):
    return FRAME_OF[marker].format(marker)


def change_to(marker):
    return CHANGES[list(FRAMES).index(FRAME_OF[marker])].format(marker)


def request_to_forget(marker):
    return f"Please forget that {sentence(marker).replace('My', 'my')}"


def markers_in(answer):
    return {SPELT[word.lower()] for word in MARKER.findall(str(answer))}
