from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.language.dates import find_periods
from memory.search.cues import read_cues
from memory.search.names import Speaker

WEDNESDAY = date(2024, 5, 15)
ANA, WILL, WEI = Speaker(1, "u-1", "Ana Silva"), Speaker(2, "will", ""), Speaker(3, "u-3", "张伟")


def cues(text):
    return read_cues(text, WEDNESDAY, [ANA, WILL, WEI], asker=9)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("on 3 March 2023", "2023-03-03/2023-03-03"),
        ("on March 3rd, 2023", "2023-03-03/2023-03-03"),
        ("on the 3rd of March", "2024-03-03/2024-03-03"),
        ("2023-03-03", "2023-03-03/2023-03-03"),
        ("am 03.04.2023", "2023-04-03/2023-04-03"),
        ("在2023年3月3日", "2023-03-03/2023-03-03"),
        ("in February", "2024-02-01/2024-02-29"),
        ("in October", "2023-10-01/2023-10-31"),
        ("last May", "2023-05-01/2023-05-31"),
        ("the last week of August 2023", "2023-08-01/2023-08-31"),
        ("during summer 2022", "2022-06-01/2022-08-31"),
        ("last winter", "2023-12-01/2024-02-29"),
        ("in 2021", "2021-01-01/2021-12-31"),
        ("yesterday", "2024-05-14/2024-05-14"),
        ("the day before yesterday", "2024-05-13/2024-05-13"),
        ("我昨天说了什么", "2024-05-14/2024-05-14"),
        ("last week", "2024-05-06/2024-05-12"),
        ("last weekend", "2024-05-11/2024-05-12"),
        ("last Wednesday", "2024-05-08/2024-05-08"),
        ("next Friday", "2024-05-17/2024-05-17"),
        ("a couple of months ago", "2024-03-01/2024-03-31"),
        ("in the past 3 days", "2024-05-12/2024-05-15"),
        ("over the past week", "2024-05-06/2024-05-15"),
        ("next Thursday", "2024-05-23/2024-05-23"),
        ("on Monday", "2024-05-13/2024-05-13"),
        ("ｙｅｓｔｅｒｄａｙ", "2024-05-14/2024-05-14"),
        ("between 20 July and 28 July", "2023-07-20/2023-07-28"),
        ("between the 20th and the 28th of July", "2023-07-20/2023-07-28"),
        ("from 20 Dec to 5 Jan 2022", "2021-12-20/2022-01-05"),
        ("from 10 May 2021 until 2 June", "2021-05-10/2021-06-02"),
        ("from 10 May to 2 June", "2024-05-10/2024-06-02"),
        ("March 3-9", "2024-03-03/2024-03-09"),
        ("March 3 to April 9", "2024-03-03/2024-04-09"),
        ("2024-03-03 to 2024-03-09", "2024-03-03/2024-03-09"),
        ("from last Monday to yesterday", "2024-05-13/2024-05-14"),
        ("between November and February", "2023-11-01/2024-02-29"),
        ("from March to May 2022", "2022-03-01/2022-05-31"),
        ("что мы обсуждали в мае", "2024-05-01/2024-05-31"),
        ("с 20 по 28 июля", "2023-07-20/2023-07-28"),
        ("между 20 июня и 3 июля 2022 года", "2022-06-20/2022-07-03"),
        ("с марта по май", "2024-03-01/2024-05-31"),
        ("на прошлой неделе", "2024-05-06/2024-05-12"),
        ("пять дней назад", "2024-05-10/2024-05-10"),
        ("в 2021 году", "2021-01-01/2021-12-31"),
        ("in the last month", "2024-04-01/2024-05-15"),
        ("in the last week of August 2023", "2023-08-01/2023-08-31"),
    ],
)
def test_a_time_expression_is_a_span_of_days(text, period):
    assert [str(found) for found in find_periods(text, WEDNESDAY)] == [period]


@pytest.mark.parametrize("text", ["I may go", "we march on", "error 2023", "2023-02-31", "v1.2.3"])
def test_what_only_looks_like_a_date_is_none(text):
    assert find_periods(text, WEDNESDAY) == []


@given(
    st.lists(
        st.sampled_from(
            [
                "in",
                "last",
                "0",
                "999",
                "31",
                "may",
                "2020",
                "years",
                "days",
                "ago",
                "of",
                "13月",
                "next",
            ]
        )
    ),
    st.dates(date(1000, 1, 1), date(8999, 12, 31)),
)
def test_no_period_ends_before_it_starts(words, today):
    assert all(p.first <= p.last for p in find_periods(" ".join(words), today))


@pytest.mark.parametrize(
    ("text", "speakers", "topic"),
    [
        ("What is Ana Silva's job?", {1}, "What is job?"),
        ("where does ana work", {1}, "where does work"),
        ("What did Will cook?", {2}, "What did cook?"),
        ("Will it rain, or will it snow?", set(), "Will it rain, or will it snow?"),
        ("张伟住在哪里", {3}, "住在哪里"),
        ("Who is Ana?", {1}, "Who is Ana?"),
        ("What did I say about Ana?", {1, 9}, "What did I say about Ana?"),
        ("Why is Will angry with Ana?", {1, 2}, "Why is angry with Ana?"),
        ("Tell me about Ana's dog", {1}, "Tell me about dog"),
        ("Where is my passport?", {9}, "Where is my passport?"),
        ("How do I rotate the key?", set(), "How do I rotate the key?"),
    ],
)
def test_a_query_points_at_a_speaker(text, speakers, topic):
    assert (cues(text).speakers, cues(text).topic) == (speakers, topic)


def test_today_is_a_cue_only_in_a_question_about_it():
    assert not cues("I have a headache today").looks_back
    assert not cues("What should I do tomorrow?").looks_back
    assert cues("What did I eat today?").looks_back
    assert not cues("What did we talk about today?").has_topic
    assert not cues("What did I say about Ana today?").has_topic


@pytest.mark.parametrize(
    "text",
    [
        "what happened between 20 July and 28 July?",
        "what did we discuss in May",
        "Что мы обсуждали в мае?",
        "что случилось между 20 июля и 28 июля",
    ],
)
def test_a_question_about_a_period_alone_has_no_topic(text):
    assert cues(text).looks_back
    assert not cues(text).has_topic


@pytest.mark.parametrize("span", ["past 3 days", "last couple of weeks", "past month"])
def test_a_span_that_runs_up_to_today_looks_back_without_a_past_tense(span):
    assert cues(f"Any news in the {span}?").looks_back
