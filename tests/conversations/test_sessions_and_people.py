import pytest

from conversations.models import Session
from conversations.services import update_session

PARTNERS = {"id": "us", "kind": "partner", "people": ["ana", "ben"], "stage": 1}


def test_sending_a_session_again_changes_nothing(api):
    api.post("/sessions/", PARTNERS, 201)
    api.patch("/sessions/us/", {"stage": 2})

    assert api.post("/sessions/", PARTNERS, 200)["stage"] == 2
    api.post("/sessions/", PARTNERS | {"people": ["ana", "eva"]}, 409)
    api.get("/people/eva/", 404)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"kind": "channel", "people": ["ana"]}, "people"),
        ({"kind": "chat"}, "people"),
        ({"kind": "reflection", "people": ["ana", "ben"]}, "people"),
        ({"people": ["ana"], "stage": 5}, "stage"),
        ({"people": ["ana"], "linked_session": "us"}, "linked_session"),
        ({"branched_from": {"session": "us", "message": "none"}}, "branched_from"),
    ],
)
def test_a_session_that_cannot_be_is_refused(api, body, field):
    api.post("/sessions/", PARTNERS)

    assert api.post("/sessions/", body, 400)["error"]["field"] == field


def test_a_sessions_kind_never_changes(api):
    api.post("/sessions/", PARTNERS)

    assert api.patch("/sessions/us/", {"kind": "chat"}, 400)["error"]["field"] == "kind"


def test_a_reflection_is_listed_for_its_person_alone(api):
    api.post("/sessions/", PARTNERS)
    api.session("mine", "ana", kind="reflection", linked_session="us")

    listed = {p: api.get("/sessions/", person=p)["results"] for p in ("ana", "ben")}
    assert [[s["id"] for s in sessions] for sessions in listed.values()] == [["us", "mine"], ["us"]]
    assert api.get("/sessions/")["results"] == []


def test_patching_a_person_creates_and_merges(api):
    api.patch("/people/ana/", {"preferences": {"tone": "warm", "pace": "slow"}})

    person = api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"], "pace": None}})

    assert person["preferences"] == {"tone": "warm", "topics_to_avoid": ["war"]}
    assert (person["cross_session_recall"], person["pattern_insights"]) == (True, False)
    assert api.patch("/people/ana/", {"time_zone": "Mars"}, 400)["error"]["field"] == "time_zone"


def test_a_days_health_reading_is_replaced_whole(api):
    api.put("/people/ana/health/2026-05-23/", {"steps": 4000, "sleep_hours": 7})
    api.put("/people/ana/health/2026-05-23/", {"steps": 5000})

    reading = api.get("/people/ana/health/2026-05-23/")
    assert (reading["steps"], reading["sleep_hours"]) == (5000, None)
    assert api.put("/people/ana/health/monday/", {}, 400)["error"]["field"] == "day"


@pytest.mark.parametrize("path", ["/people/ana/", "/sessions/s1/people/ana/"])
def test_a_sessions_last_emotion_goes_with_its_person(api, path):
    api.session("s1", "ana", "ben")
    api.store("ben", "Goodbye.")
    api.delete("/sessions/s1/people/ben/")
    update_session(session=Session.objects.get(), last_emotion={"primary": "fear"})
    assert api.get("/sessions/s1/")["last_emotion"] == {"primary": "fear"}

    api.delete(path)

    assert api.get("/sessions/s1/")["last_emotion"] is None


@pytest.mark.parametrize("id", ["%20", "%2E", "%2E%2E"])
def test_a_url_cannot_create_a_person_whom_no_request_could_name(api, id):
    api.patch(f"/people/{id}/", {}, 404)

    assert api.get("/people/")["results"] == []
