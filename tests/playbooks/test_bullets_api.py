import pytest

from core.services import set_policy
from tests.playbooks.companion import Companion

THANKS = {
    "action": "favour",
    "condition": {"emotions": ["sadness"], "modes": ["support"]},
    "memos": {"kinds": ["gratitude"], "max_age_days": 7},
}
FAMILY = {
    "action": "admit",
    "condition": {"topics": ["Family"]},
    "memos": {"fact_types": ["family"]},
    "min_relevance": 0.1,
}


def test_everyone_starts_with_an_empty_playbook(ana):
    empty = {"retrieval_strategies": [], "context_rules": [], "common_mistakes": []}
    assert ana.playbook() == {"version": 0, **empty}


def test_written_bullets_are_listed_by_section_in_plain_words(ana):
    memo = ana.memo()
    ana.write({"action": "correct", "mistake": "Too cheery.", "correction": "Be quiet and kind."})
    rule = ana.write({"action": "exclude", "memos": {"ids": [memo.external_id]}})
    ana.write(THANKS)
    ana.write(FAMILY)
    assert rule["memos"]["ids"] == [memo.external_id]
    assert ana.texts() == [
        "When they feel sadness, in support mode: favour gratitude entries from the last 7 days.",
        "When the talk is of family: admit family facts down to a relevance of 0.1.",
        "Always: leave out one particular memo.",
        "Always: tell the assistant “Be quiet and kind.”",
    ]


def test_writing_a_bullet_twice_adds_it_once(ana):
    assert ana.write(THANKS) == ana.write(THANKS, expect=200)
    assert ana.playbook()["version"] == 1


@pytest.mark.parametrize(
    ("change", "field", "named"),
    [
        ({"condition": {"emotions": ["purple"]}}, "condition.emotions[0]", "sadness"),
        ({"condition": {"modes": ["party"]}}, "condition.modes[0]", "support"),
        ({"condition": {"stages": [7]}}, "condition.stages[0]", "0, 1, 2, 3, 4"),
        ({"condition": {"weather": ["rain"]}}, "condition.weather", "emotions, modes"),
        ({"condition": {"emotions": "sadness"}}, "condition.emotions", "list"),
        ({"action": "shout"}, "action", "favour"),
        ({"memos": {"kinds": ["poem"]}}, "memos.kinds[0]", "gratitude"),
        ({"memos": {}}, "memos", "kinds"),
        ({"memos": {"kinds": ["goal"], "fact_types": ["hobby"]}}, "memos.fact_types", "facts"),
        ({"memos": {"ids": ["nope"]}}, "memos.ids", "nope"),
        ({"action": "admit"}, "min_relevance", "needs"),
        ({"correction": "Hush."}, "correction", "does not take"),
    ],
)
def test_an_invalid_bullet_is_refused_with_what_is_allowed(ana, change, field, named):
    error = ana.write(THANKS | change, expect=400)["error"]
    assert error["field"] == field
    assert named in error["message"]


def test_a_bullet_cannot_name_someone_elses_memo(api, ana):
    theirs = Companion(api, "ben").memo()
    ana.write({"action": "favour", "memos": {"ids": [theirs.external_id]}}, expect=400)


def test_another_workspace_sees_no_playbook(ana, outsider):
    ana.write(THANKS)
    outsider.get(ana.path, expect=404)


def test_a_full_playbook_refuses_more(api, ana):
    set_policy(workspace=api.workspace, overrides={"playbooks": {"max_bullets": 1}})
    ana.write(THANKS)
    assert "at most 1" in ana.write(FAMILY, expect=409)["error"]["message"]


def test_each_change_is_a_version_that_can_be_compared_and_rolled_back(api, ana):
    first, second = ana.write(THANKS), ana.write(FAMILY)
    api.put(f"{ana.path}bullets/{first['id']}/", THANKS | {"action": "demote"})
    api.delete(f"{ana.path}bullets/{second['id']}/")

    def changes(version, **query):
        found = api.get(f"{ana.path}versions/{version}/", **query)["changes"]
        return [(change["operation"], change["bullet"]["id"]) for change in found]

    assert changes(1) == [("add", first["id"])]
    assert changes(4, since=2) == [("remove", second["id"]), ("update", first["id"])]
    restored = api.post(f"{ana.path}rollback/", {"version": 2})
    assert (restored["version"], restored["retrieval_strategies"]) == (5, [first, second])
    causes = [version["cause"] for version in api.get(f"{ana.path}versions/")["results"]]
    assert causes == ["edit"] * 4 + ["rollback"]


def test_unknown_versions_and_bullets_are_not_found(api, ana):
    api.post(f"{ana.path}rollback/", {"version": 10**30}, expect=404)
    api.get(f"{ana.path}versions/3/", expect=404)
    api.delete(f"{ana.path}bullets/nope/", expect=404)
