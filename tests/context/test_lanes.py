from context.build import build_context
from context.models import Lane
from context.turn.request import ContextRequest
from playbooks.models import Trace
from tests.context.scenes import SAD, ago, ahead, chat, context, staged


def carried(answer):
    return answer["mode"], answer["emotion"] and answer["emotion"]["primary"]


def test_emotion_and_mode_carry_over_until_new_ones_are_sent(api):
    api.session("s1", "ana")
    context(api, "Hello.", session="s1", mode="support", emotion=SAD)
    assert carried(context(api, "Well.", session="s1")) == ("support", "sadness")
    session = api.get("/sessions/s1/")
    assert (session["last_mode"], session["last_emotion"]["primary"]) == ("support", "sadness")
    api.store("ana", "Better now.", emotion={"primary": "joy"})
    assert carried(context(api, "Well.", session="s1", mode="coach")) == ("coach", "joy")


def test_an_emotion_wears_off_with_the_hours_and_with_the_turns(api):
    api.session("s1", "ana")
    context(api, "Hello.", session="s1", emotion={"intensity": 9})
    assert context(api, "Well.", session="s1")["intent"]["depth"] == "none"
    assert context(api, "Well.", session="s1", at=ahead(hours=13))["emotion"] is None
    chat(api, "s1", 11)
    assert context(api, "Well.", session="s1")["emotion"] is None


def test_nothing_carries_from_one_lane_to_the_other_or_to_a_shared_reply(api):
    session = staged(api, 2)
    api.store("ana", "Hm.", session, emotion={"primary": "shame", "intensity": 9})
    context(api, "Hello.", session=session, mode="support", emotion=SAD)
    assert carried(context(api, "Hi.", person="ben", session=session)) == ("", None)
    assert carried(context(api, "Hi.", session=session, audience=["ana", "ben"])) == ("", None)
    assert api.get(f"/sessions/{session}/")["last_emotion"] is None


def test_in_a_group_one_persons_emotion_is_not_taken_for_anothers(api):
    api.session("group", "ana", "ben")
    api.store("ana", "Hm.", "group", emotion={"primary": "anger", "intensity": 9})
    assert context(api, "Hi.", person="ben", session="group")["emotion"] is None


def test_the_prompt_gives_the_trend_and_the_shifts(api):
    for minutes, intensity in [(9, 2), (6, 3)]:
        emotion = {"primary": "worry", "intensity": intensity}
        api.store("ana", "Hm.", at=ago(minutes=minutes), emotion=emotion)
    block = context(api, "No!", session="s1", emotion={"primary": "anger", "intensity": 7})["block"]
    assert 'Feeling: "anger" at intensity 7 of 10, escalating.' in block
    assert 'Shifted from "worry" 3 to "anger" 7' in block


def test_a_context_that_is_not_recorded_changes_nothing(api, workspace):
    api.session("s1", "ana")
    request = ContextRequest(person="ana", session="s1", text="Hi.", mode="coach", emotion=SAD)
    assert build_context(workspace, request, record=False).id is None
    assert not Lane.objects.exists()
    assert not Trace.objects.exists()
    assert api.get("/sessions/s1/")["last_mode"] == ""
