from conversations.models import Message, Session


def lock_session(pk: int | None) -> None:
    """Messages being stored hold this lock while they read the session's people and last turn."""
    if pk:
        Session.objects.select_for_update(no_key=True).filter(pk=pk).first()


def lock_sources(*messages: Message) -> bool:
    """False if one was edited, unshared, withheld or deleted since the job read it."""
    rows = Message.objects.filter(pk__in=[message.pk for message in messages], withheld=False)
    current = rows.select_for_update(no_key=True).order_by("pk").values_list("pk", "revision")
    return set(current) == {(message.pk, message.revision) for message in messages}
