"""Shorthand for setting a scene through the API and reading a context."""

from datetime import timedelta

from django.utils import timezone

SAD = {"primary": "sadness", "intensity": 5}
CALM = {"primary": "calm", "intensity": 2}
OFF_TOPIC = "How many moons does Jupiter have?"
OLYA = "My sister Olya lives in Lviv."


def ago(**delta):
    return (timezone.now() - timedelta(**delta)).isoformat()


def ahead(**delta):
    return (timezone.now() + timedelta(**delta)).isoformat()


def context(api, text=None, person="ana", **fields):
    return api.post("/context/", {"person": person, "text": text, **fields})


def texts(items):
    return [item["text"] for item in items]


def note(api, text, kind="fact", person="ana", **fields):
    return api.remember(person, text, kind=kind, **fields)["memo"]


def store(api, session, lines, person="ana", **fields):
    """Store them as one person's messages, and run their jobs."""
    messages = [{"person": person, "text": text, **fields} for text in lines]
    api.post("/messages/", {"session": session, "messages": messages})
    api.settle()


def chat(api, session, turns, person="ana"):
    """Store this many turns of small talk, and run no jobs."""
    lines = [("user", "Mhm."), ("assistant", "Go on.")] * turns
    messages = [{"person": person, "role": role, "text": text} for role, text in lines]
    api.post("/messages/", {"session": session, "messages": messages})


def staged(api, stage, turn=1, id="p1"):
    """A partner session in which Ana is about to take this turn."""
    api.session(id, "ana", "ben", kind="partner", stage=stage)
    if turn > 1:
        chat(api, id, turn - 1)
    return id
