from django.core.management import call_command

from conversations.models import Message, MoodSnapshot, Summary
from core.models import Job, Workspace
from memory.models import LaterLink, Memo, ThreadSubscription


def test_the_demo_gives_every_page_something_to_show_and_loads_once(db):
    call_command("load_demo")
    counts = Message.objects.count(), Memo.objects.count()
    call_command("load_demo")

    demo = Workspace.objects.get(name="demo")
    kinds = set(demo.sessions.values_list("kind", flat=True))
    assert kinds == {"chat", "channel", "partner", "reflection"}
    assert set(demo.memos.values_list("status", flat=True)) == set(Memo.Status.values)
    assert demo.memos.filter(source="conversation", reinforcement_count__gt=1).exists()
    for rows in (demo.conflicts, demo.traces, Summary.objects, MoodSnapshot.objects):
        assert rows.exists(), rows.model
    assert demo.memos.filter(status="superseded", text__contains="5mg").exists()
    assert LaterLink.objects.for_review().exists()
    assert set(demo.memos.values_list("scope", flat=True)) == {"", "billing", "website"}
    assert demo.memos.active().filter(repeat__contains="DAILY").exists()
    assert ThreadSubscription.objects.exists()
    assert not Job.objects.exclude(error="").exists()
    assert (Message.objects.count(), Memo.objects.count()) == counts
