"""Fits the test that comes before the change model. `python -m training.news` runs it alone."""

import os

import django

from .examples import TALK, read_examples

CHANGES = ("update", "partial", "done", "wrong")


def fit_news() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from memory.capture.local.training import fit, save
    from memory.evolution.changes.news import NEWS

    examples = read_examples()
    labels = {e.passage.text: "talk" for e in examples if e.label == TALK}
    labels |= {e.passage.text: "news" for e in examples if e.label in CHANGES}
    # Denials are few, and sound like no other news.
    denials = [("news", e.passage.text) for e in examples if e.label == "wrong"] * 3
    save(NEWS, fit(NEWS, [*((label, text) for text, label in labels.items()), *denials]))


if __name__ == "__main__":
    fit_news()
