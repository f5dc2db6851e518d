from datetime import timedelta


def talk(api, *turns, session="s1", person="ana", at=None):
    """Say each turn and run its jobs. `A: ` marks the assistant's. Returns the messages' ids."""
    ids = []
    for minute, turn in enumerate(turns):
        role = "assistant" if turn.startswith("A: ") else "user"
        when = {"at": (at + timedelta(minutes=minute)).isoformat()} if at else {}
        ids.append(api.say(person, turn.removeprefix("A: "), session, role=role, **when))
    return ids


def prompt(api, text, person="ana", **fields):
    """All that the model is sent, but for the text itself."""
    context = api.post("/context/", {"person": person, "text": text, **fields})
    return "\n".join(message["content"] for message in context["messages"][:-1])
