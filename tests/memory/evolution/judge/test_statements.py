from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.evolution.judge import Claim, Verdict, attribute_keys, judge

THEN = datetime(2026, 1, 5, tzinfo=UTC)
LATER = THEN + timedelta(days=7)
SAME = {Verdict.IDENTICAL, Verdict.SAME_TOPIC}
APART = {Verdict.RELATED, Verdict.DIFFERENT}


def judged(first, second, kind="fact", cosine=0.9):
    return judge(None, Claim(second, "fact", LATER), [(Claim(first, kind, THEN), cosine)])[0]


def judged_backwards(first, second, kind="fact"):
    return judge(None, Claim(first, kind, THEN), [(Claim(second, "fact", LATER), 0.9)])[0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I like coffee.", "i like coffee!!"),
        ("My mother has dementia.", "My mum has dementia."),
        ("I've been married for twenty-five years.", "I have been married for 25 years."),
        ("I have trouble sleeping.", "I have a hard time sleeping."),
        ("I detest olives.", "I hate olives."),
        ("Tengo dos gatos.", "Yo tengo dos gatos."),
    ],
)
def test_a_statement_in_other_words_is_the_same(first, second):
    assert judged(first, second).verdict in SAME


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I like coffee.", "I don't like coffee."),
        ("I love sushi.", "I hate sushi."),
        ("I play tennis.", "I used to play tennis."),
        ("I don't have any pets.", "I adopted a cat."),
        ("I drive a Toyota Corolla.", "I sold my car."),
        ("I drink coffee every morning.", "I switched from coffee to tea."),
        ("I prefer tea to coffee.", "I prefer coffee to tea."),
        ("I am 72 years old.", "I am 73 years old."),
        ("I take 20 mg of sertraline.", "My doctor upped my sertraline to 50 mg."),
        ("Standup is at 9:30.", "We moved standup to 10am."),
        ("We decided to deploy on Fridays.", "We decided to deploy on Tuesdays."),
        ("Use metric units.", "Use imperial units."),
        ("I work as a nurse.", "I retired in May 2025."),
        ("Call me Bob.", "Call me Robert."),
        ("My favourite band is Queen.", "Radiohead is my favourite band now."),
        ("We use Jira for tickets.", "We use Linear for tickets."),
        ("Priya owns the billing service.", "Marco now owns the billing service."),
        ("I cycle to work.", "I take the bus to work now."),
        ("I'm dating Marco.", "Marco and I broke up."),
        ("Ich trinke Kaffee.", "Ich trinke keinen Kaffee mehr."),
        ("Ich wohne in Bremen.", "Ich wohne jetzt in Leipzig."),
        ("Tengo dos gatos.", "Ahora tengo tres gatos."),
        ("我喜欢咖啡", "我不喜欢咖啡"),
    ],
)
def test_an_update_contradicts_whichever_arrives_first(first, second):
    assert judged(first, second).verdict == Verdict.CONTRADICTS
    assert judged_backwards(first, second).verdict == Verdict.CONTRADICTS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("My sister Olya lives in Lviv.", "My sister Iryna lives in Kyiv."),
        ("My son lives in Leeds.", "My son's girlfriend lives in York."),
        ("I'm allergic to peanuts.", "I'm now allergic to cats."),
        ("I'm intolerant to gluten.", "I'm intolerant to fructose."),
        ("I take metformin.", "I stopped taking ibuprofen."),
        ("I take my pills at 8 am.", "I take my pills at 8 pm."),
        ("I drink coffee.", "I don't drink coffee after 6 pm."),
        ("I love coffee.", "I gave up coffee."),
        ("I smoke.", "I want to quit smoking."),
        ("I live in Berlin.", "I live in Germany."),
        ("I live in Berlin.", "I'm moving to Paris next year."),
        ("I live in Berlin.", "I moved to Hamburg in 2004."),
        ("I visited Rome in 2019.", "I visited Rome in 2023."),
        ("I joined a choir in May 2025.", "I just joined a new reading group."),
        ("I play tennis.", "I play table tennis."),
        ("Anna owes Tom 50 euros.", "Tom owes Anna 50 euros."),
        ("Room 4 has a projector.", "Room 5 has a projector."),
        ("We use MySQL for analytics.", "We switched billing from MySQL to PostgreSQL."),
        ("I write C.", "I write C#."),
        ("Ich spreche Polnisch.", "Ich spreche jetzt Englisch."),
        ("我住在北京", "我妹妹住在北京"),
    ],
)
def test_statements_that_can_both_be_true_stay_apart(first, second):
    assert judged(first, second).verdict in APART
    assert judged_backwards(first, second).verdict in APART


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I'm allergic to peanuts and shellfish.", "I'm not allergic to peanuts."),
        ("I live in Berlin and have two cats.", "I moved to Paris."),
        ("Ich nehme 5 mg Lisinopril.", "Ich nehme 10 mg Lisinopril."),
        ("Tengo dos gatos.", "Tengo tres gatos."),
    ],
)
def test_it_is_unsure_when_superseding_could_lose_something_true(first, second):
    assert judged(first, second).verdict == Verdict.UNSURE


def test_the_verdict_follows_the_order_in_which_things_were_said():
    wish, end = "I want to run a marathon.", "I ran the marathon."
    assert judged(wish, end, kind="goal").verdict == Verdict.COMPLETES
    earlier_run = judge(None, Claim(end, "event", THEN), [(Claim(wish, "goal", LATER), 0.9)])
    assert earlier_run[0].verdict in APART


def test_every_pair_in_a_chain_of_moves_shares_a_key_and_contradicts():
    chain = [
        "I live in Berlin.",
        "I moved to Paris in April 2024.",
        "I moved to Rome in June 2025.",
    ]
    for first, second in combinations(chain, 2):
        assert "self:@residence" in attribute_keys(first) & attribute_keys(second)
        assert judged(first, second, cosine=0.3).verdict == Verdict.CONTRADICTS


def test_two_people_have_different_attribute_keys():
    assert not attribute_keys("I work at Google.") & attribute_keys("My sister lives in Lviv.")
    assert "self:@residence" not in attribute_keys("My sister lives in Lviv.")


def test_added_detail_revises_the_memo_and_less_detail_does_not():
    short, full = "I have a dog.", "I have a dog named Rex."
    more, less = judged(short, full), judged(full, short)
    assert (more.verdict, more.revised_text) == (Verdict.SAME_TOPIC, full)
    assert (less.verdict, less.revised_text) == (Verdict.SAME_TOPIC, "")


def test_long_texts_that_differ_in_their_last_word_are_not_merged():
    opening = "The service reads from the queue and writes to the store. " * 40
    assert judged(f"{opening}It is safe.", f"{opening}It is unsafe.").verdict in APART


WORDS = "I not my is to of , . - ` ? 5 1e9 ٣ ² 10:61 twenty May am instead moved from dog 猫 \n"
texts = st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=8).map(" ".join)


@settings(max_examples=60)
@given(texts, texts)
def test_any_text_gets_a_verdict_and_is_identical_to_itself(first, second):
    assert judged(first, second, kind="goal", cosine=0).reasoning
    assert judged(first, first).verdict == Verdict.IDENTICAL


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I have a sister.", "My sister left."),
        ("My son lives in Oslo.", "My son quit."),
        ("I live in Berlin.", "I'm not from Berlin."),
    ],
)
def test_a_denial_of_something_else_ends_nothing(first, second):
    assert judged(first, second).verdict != Verdict.CONTRADICTS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I work at Google.", "I joined Toastmasters."),
        ("I work at Google.", "I started at PureGym."),
        ("I work at Google.", "I joined Rotary as a member."),
        ("I work at Google.", "I joined Rotary with my doctor."),
        ("I joined Toastmasters.", "I work at Google."),
        ("I joined Toastmasters.", "I quit my job."),
        ("I'm retired.", "I joined a choir."),
    ],
)
def test_joining_is_no_job_without_a_word_for_work(first, second):
    assert judged(first, second).verdict in APART


def test_joining_in_a_role_is_a_change_of_employer():
    judgement = judged("I work at Google.", "I joined Stripe as an engineer.")
    assert judgement.verdict == Verdict.CONTRADICTS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I have back pain.", "My back pain is gone."),
        ("I have chronic insomnia.", "My insomnia went away on 4 January 2026."),
        ("I suffer from migraines.", "My migraines are gone."),
        ("My wife has a cold.", "My wife's cold is over."),
        ("My back pain is gone.", "I have back pain."),
    ],
)
def test_an_ailment_ends_when_it_is_gone_and_can_come_back(first, second):
    assert judged(first, second).verdict == Verdict.CONTRADICTS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I have back pain.", "My knee pain is gone."),
        ("I have back pain.", "My wife's back pain is gone."),
        ("I have back pain.", "My back pain is not gone."),
        ("I have back pain.", "My back pain is almost gone."),
        ("I have back pain and asthma.", "My back pain is gone."),
        ("I take ibuprofen for back pain.", "My back pain is gone."),
        ("I have a daughter.", "My daughter went away."),
        ("I have coffee every morning.", "The coffee is gone."),
    ],
)
def test_gone_ends_nothing_else(first, second):
    assert judged(first, second).verdict != Verdict.CONTRADICTS
