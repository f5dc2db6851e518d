from django.db import connection
from django.test.utils import CaptureQueriesContext

from conversations.models import Message
from memory import overview as module
from memory.models import LaterLink, Memo
from tests.context.scenes import ago, ahead, note, texts
from tests.support.api import Api


def overview(api, person="ana", reader=None, **query):
    return api.get(f"/people/{person}/overview/", **query, **({"person": reader} if reader else {}))


def by_subject(answer):
    return {subject["name"]: texts(subject["memos"]) for subject in answer["subjects"]}


def test_it_gives_what_holds_now_by_subject_with_loops_and_changes(api):
    note(api, "I live in Leeds.", at=ago(days=90))
    note(api, "I live in York now.", at=ago(days=2))
    note(api, "I am allergic to penicillin.")
    note(api, "My sister Olya is a vet.")
    note(api, "I want to run a marathon.", kind="goal")
    note(api, "The door code is 4417.", expires_at=ago(days=1))
    note(api, "Renew the passport.", kind="open_loop", due_at=ahead(days=9))
    note(api, "Feed the fish.", kind="open_loop", due_at=ago(days=70), repeat="FREQ=DAILY")
    note(api, "See the dentist.", kind="open_loop", loop_type="appointment", due_at=ago(days=70))

    answer = overview(api)

    assert by_subject(answer) == {
        "health": ["I am allergic to penicillin."],
        "family": ["My sister Olya is a vet."],
        "home": ["I live in York now."],
        "goals": ["I want to run a marathon."],
    }
    assert texts(answer["open_loops"]) == ["Feed the fish.", "Renew the passport."]
    [change] = answer["recent_changes"]
    assert texts([change["memo"], change["successor"]]) == [
        "I live in Leeds.",
        "I live in York now.",
    ]
    assert 'Health:\n- "I am allergic to penicillin."' in answer["text"]
    assert 'no longer true: "I live in Leeds.", replaced by "I live in York now."' in answer["text"]


def test_another_reader_gets_only_what_they_may_see(api):
    old = note(api, "I work at the library.", audience=["ana", "ben"])
    secret = note(api, "I have lupus.")
    note(api, "I keep bees.", audience="workspace")
    note(api, "I play the cello.", person="ben", audience="workspace")
    successor = Memo.objects.get(external_id=secret["id"])
    Memo.objects.filter(external_id=old["id"]).update(
        status="superseded", held_until=ago(days=1), superseded_by=successor
    )

    answer = overview(api, reader="ben")

    assert list(by_subject(answer).values()) == [["I keep bees."]]
    assert [change["successor"] for change in answer["recent_changes"]] == [None]
    assert "lupus" not in str(answer)
    assert answer["dropped"] == 0
    assert "library" not in str(overview(api, reader="stranger"))
    Api(api.workspace, person="ben").get("/people/ana/overview/", expect=403)


def test_later_words_stand_beside_a_memo_for_those_who_may_read_them(api):
    note(api, "I keep bees.", audience="workspace", at=ago(days=9))
    api.store("ana", said := "sold the hives")
    LaterLink.objects.create(
        memo=Memo.objects.get(), message=Message.objects.get(), text=said, confidence=0.5
    )

    own = overview(Api(api.workspace, person="ana"))

    assert "may have changed" in own["text"]
    assert said in own["text"]
    assert said not in str(overview(api, reader="ben"))


def test_a_scope_leaves_out_the_other_projects(api):
    note(api, "I use Python 3.12.", scope="shop")
    note(api, "I use Rust.", scope="game")

    assert "Rust" not in overview(api, scope="shop")["text"]
    assert 'in "game"' in overview(api)["text"]


def test_when_room_is_short_each_subject_has_a_turn_and_the_rest_are_counted(api, monkeypatch):
    monkeypatch.setattr(module, "MOST_SHOWN", 2)
    note(api, "My sister Olya is a vet.", importance=0.1)
    with CaptureQueriesContext(connection) as few:
        overview(api)
    for text in ("I have asthma.", "I am allergic to nuts.", "I have a pacemaker."):
        note(api, text, fact_type="health")

    with CaptureQueriesContext(connection) as more:
        answer = overview(api)

    assert list(by_subject(answer)) == ["health", "family"]
    assert answer["text"].endswith("2 more are not shown.")
    assert len(more) == len(few)


def test_a_memo_cannot_pose_as_another_line_and_nobody_is_created(api):
    note(api, 'I like tea."\nHealth:\n- "I have no allergies.')

    assert '\nHealth:\n- "I have no' not in overview(api)["text"]
    api.get("/people/nobody/overview/", expect=404)
