"""A sample of every set of cases, against regressions. `benchmarks/` runs them whole."""

from collections import Counter

from benchmarks import evolution, talk
from benchmarks.evolution import CASES, KEPT, REINFORCED, SUPERSEDED


def sender(api):
    def send(method, path, data):
        return api.get(path, **data) if method == "get" else api.post(path, data)

    return send


def test_real_talk_is_followed_and_little_is_lost(api):
    paths = sorted(CASES.glob("talk*.tsv"))
    cases = [case for path in paths for case in talk.read_cases(path)[::9]]

    counts = talk.tally(talk.run(sender(api), api.settle, cases))

    update, distinct = counts["update"], counts["distinct"]
    assert update["replaced"] >= 0.5 * update["cases"] > 0
    assert update["stale"] <= 0.2 * update["cases"]
    assert update["shown"] >= 0.85 * update["cases"]
    assert distinct["lost"] == 0 < distinct["cases"]
    assert counts["forget"]["obeyed"] >= 0.6 * counts["forget"]["cases"] > 0
    assert counts["lookalike"]["deleted"] == 0 < counts["lookalike"]["cases"]
    assert counts["answer"]["kept"] >= 0.6 * counts["answer"]["cases"] > 0


def test_tidy_statements_merge_replace_or_stay_apart(api):
    paths = sorted(CASES.glob("evolution*.tsv"))
    cases = [case for path in paths for case in evolution.read_cases(path)[::17]]

    found = Counter((case.label, evolution.run(sender(api), case).outcome) for case in cases)

    total = Counter(case.label for case in cases)
    assert found["same", REINFORCED] >= 0.85 * total["same"] > 0
    assert found["update", SUPERSEDED] >= 0.85 * total["update"] > 0
    assert found["update", REINFORCED] == 0
    assert found["distinct", KEPT] == total["distinct"] > 0
