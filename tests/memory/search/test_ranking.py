from datetime import date

import pytest

from core.embeddings.calibration import Calibration
from core.language.dates.periods import a_day
from core.policy.search import SearchWeights
from memory.search.cues import Cues
from memory.search.pool import Pool, PoolRow
from memory.search.ranking import rank, relevance

DAY = date(2024, 5, 15)
PLAIN = PoolRow(0, 0.4, None, DAY, 1, False, 8, False, None, None)
CALIBRATION = Calibration(0.1, 0.5)


def ranked(*rows, frequencies=None, weights=None, **cues):
    candidates = [PLAIN._replace(id=id, **row) for id, row in enumerate(rows)]
    pool = Pool(candidates, 500, frequencies or {})
    return rank(pool, Cues("", **cues), CALIBRATION, SearchWeights(**weights or {}), limit=10)


def order(*rows, **cues):
    return [entry.candidate.id for entry in ranked(*rows, **cues)]


def test_of_equals_the_newest_comes_first():
    assert order({}, {}) == [1, 0]


@pytest.mark.parametrize(
    ("better", "worse", "cues"),
    [
        ({"cosine": 0.5}, {}, {}),
        ({"term_weights": {"tea": 1}}, {}, {"terms": ("tea",)}),
        ({"statement_cosine": 0.6}, {}, {}),
        ({"length": 20}, {}, {}),
        ({"first_day": DAY, "last_day": DAY}, {}, {}),
        ({}, {"speaker_id": 2}, {"speakers": {1}}),
        ({"by_assistant": True}, {}, {"wants_assistant": True}),
        ({}, {"day": date(2024, 1, 1)}, {"periods": (a_day(DAY),)}),
        ({"is_exact": True}, {"cosine": 1}, {}),
    ],
)
def test_each_signal_breaks_a_tie(better, worse, cues):
    assert order(better, worse, **cues) == [0, 1]


def test_a_rare_word_counts_for_more_than_a_common_one():
    rows = {"term_weights": {"oolong": 1}}, {"term_weights": {"tea": 1}}
    assert order(*rows, terms=("oolong", "tea"), frequencies={"oolong": 1, "tea": 90}) == [0, 1]


def test_an_answer_takes_on_the_match_of_its_question():
    question = {"cosine": 0.7, "asks": True, "session_id": 1, "previous_id": 2}
    answer = {"cosine": 0.2, "session_id": 1, "previous_id": 0}
    before = {"cosine": 0.2, "session_id": 1}
    assert order(question, answer, before, {"cosine": 0.2}) == [0, 1, 2, 3]


def test_the_same_sitting_counts_only_when_it_is_given_a_weight():
    rows = {"cosine": 0.7, "session_id": 1}, {"session_id": 1}, {"session_id": 2}
    assert order(*rows) == [0, 2, 1]
    assert order(*rows, weights={"sitting": 1}) == [0, 1, 2]


def test_a_statement_on_another_subject_costs_its_message_nothing():
    assert ranked({"statement_cosine": 0.0})[0].score == ranked({})[0].score


def test_a_turn_on_another_subject_gains_nothing_from_its_neighbour():
    _, entry = ranked({"cosine": 0.9}, {"cosine": 0.1, "previous_id": 0})
    assert entry.score == pytest.approx(0)


def test_the_right_day_does_not_lift_a_text_on_another_topic():
    [entry] = ranked({"cosine": 0.1}, periods=(a_day(DAY),))
    assert entry.explanation["date"] == 0


def test_a_name_counts_in_others_words_unless_it_is_how_they_address_its_owner():
    def penalty(uses):
        about = {"speaker_id": 2, "term_weights": {"ana": 1}}
        [entry] = ranked(about, speakers={1}, name_terms=("ana",), frequencies={"ana": uses})
        return entry.explanation["speaker"]

    assert penalty(uses=100) < penalty(uses=3) == 0


def test_a_filtered_turn_lends_its_score_but_is_not_returned():
    [entry] = ranked({"cosine": 0.9, "is_wanted": False}, {"previous_id": 0})
    assert entry.explanation["nearby"] > ranked({})[0].explanation["nearby"]


def test_one_score_means_less_among_more_texts():
    assert 1 > relevance(4, size=5) > 0.5 > relevance(4, size=5000) > 0


def test_a_query_about_nobody_needs_a_better_match_in_a_long_history():
    assert relevance(5, size=600) > 0.5 > relevance(5, size=600, personal=False)
    assert relevance(3, size=10) == relevance(3, size=10, personal=False)
