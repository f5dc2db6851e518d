"""A workspace with a row of every kind. Ana's own words are marked, so that they can be sought."""

from datetime import date

from conversations.models import MoodSnapshot
from core.services import set_policy
from memory.models import Conflict, LaterLink, Memo

ANAS_WORDS = """
    Anastasija Zanzibar Quedlinburg Olya Lviv warfarin marzipan kumquat origami ukulele
    sourdough lighthouse saffron juniper obsidian tangerine periwinkle zeppelin narwhal
"""
QUERIES = ["Where does my sister live?", "where I live", "release day", "marzipan", "chess"]


def populate(api, ana="ana"):
    few = {"first_at": 4, "kept_verbatim": 1, "again_every": 2}
    set_policy(workspace=api.workspace, overrides={"summaries": few})
    _profile(api, ana)
    _conversations(api, ana)
    api.settle()
    _memos(api, ana)
    _learning(api, ana)
    api.settle()


def _profile(api, ana):
    avoid = {"topics_to_avoid": ["obsidian"]}
    profile = {"display_name": "Anastasija", "time_zone": "Europe/Kyiv", "preferences": avoid}
    api.patch(f"/people/{ana}/", profile | {"pattern_insights": True})
    api.put(f"/people/{ana}/health/2024-03-01/", {"steps": 4000})
    api.patch("/people/ben/", {"display_name": "Ben", "personality_summary": "Ben is stoical."})
    api.put("/people/ben/health/2024-03-01/", {"steps": 77_123})


def _conversations(api, ana):
    api.session("s1", ana, metadata={"about": "tangerine"})
    api.store(ana, "I live in Zanzibar.", id="m1", at="2024-01-01T10:00:00.123456Z")
    api.store(ana, "My sister Olya lives in Lviv.", id="m2", metadata={"big": 2**70, "half": 0.5})
    api.store(None, "So Olya is in Lviv, far from Zanzibar.", id="m3", role="assistant")
    api.store(ana, "I live in Quedlinburg now.", id="m4", emotion={"primary": "joy"})
    api.store(ana, "I love marzipan.", id="m5")
    api.store(ana, "A zeppelin, sent by mistake.", id="m6")
    api.store(ana, "A loose thought on origami.", session=None, id="m7")
    api.session("couple", ana, "ben", kind="partner", stage=2)
    api.store(ana, "I need more time for the ukulele.", "couple", id="p1")
    api.store("ben", "I secretly play chess every night.", "couple", id="p2")
    api.store(ana, "We agreed to bake sourdough on Sundays.", "couple", id="p3", shared=True)
    api.store("ben", "Sundays suit me.", "couple", id="p4", shared=True)
    api.session("diary", ana, kind="reflection", linked_session="couple")
    api.store(ana, "I am grateful for the lighthouse walk.", "diary")
    api.session("general", kind="channel")
    api.store("ben", "We decided to release on Tuesdays.", "general", id="c1", reactions=["+1"])
    api.store(ana, "We decided to use Saffron for billing.", "general", id="c2")
    api.store(None, "Noted: Saffron it is.", "general", id="c3", role="assistant")
    api.thread("thread", "general", "c1")
    api.store(ana, "Correction: we release on Thursdays, after the narwhal review.", "thread")
    api.store("eva", "My dog is called Rex.", "evas")


def _memos(api, ana):
    api.delete("/sessions/s1/messages/m6/")
    (sweet,) = (memo for memo in api.memos(ana) if "marzipan" in memo["text"])
    api.delete(f"/memos/{sweet['id']}/")
    api.remember(ana, "I take 5 mg of warfarin.", id="dose", pinned=True, metadata={"a": "juniper"})
    api.remember(ana, "I take 10 mg of warfarin.")
    api.remember(ana, "I grow a kumquat tree.", id="tree")
    api.patch("/memos/tree/", {"text": "I grow two kumquat trees."})
    api.remember("eva", "I was allergic to walnuts as a child.", id="shared")
    api.patch("/memos/shared/", {"text": "I am allergic to nuts.", "audience": ["eva", ana]})
    LaterLink.objects.get_or_create(
        memo=api.workspace.memos.get(external_id="tree"),
        message=api.workspace.messages.get(external_id="m7"),
        defaults={"text": "A loose thought on origami.", "confidence": 0.5},
    )
    assert Conflict.objects.filter(workspace=api.workspace).exists()
    assert Memo.objects.filter(workspace=api.workspace, status="superseded").exists()


def _learning(api, ana):
    bullets = f"/people/{ana}/playbook/bullets/"
    api.post(bullets, {"action": "favour", "memos": {"ids": ["tree"]}})
    api.post(bullets, {"action": "correct", "mistake": "Says blue", "correction": "periwinkle"})
    api.post("/people/ben/playbook/bullets/", {"action": "demote", "memos": {"kinds": ["goal"]}})
    turn = {"person": ana, "session": "s1", "text": "How is my kumquat?", "mode": "support"}
    context = api.post("/context/", turn)
    api.post(f"/context/{context['id']}/feedback/", {"rating": 1, "helpful": ["tree"]})
    api.post(f"/people/{ana}/playbook/evolve/")
    person = api.workspace.people.get(external_id=ana)
    MoodSnapshot.objects.create(person=person, day=date(2023, 5, 1), mean=0.5, note="origami")
