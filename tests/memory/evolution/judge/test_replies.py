from datetime import UTC, datetime, timedelta

import pytest

from memory.evolution.judge import Claim, Verdict, judge_reply

THEN = datetime(2026, 1, 5, tzinfo=UTC)
BILLING = "We decided to move billing to PostgreSQL 17 in March."
DEPLOYS = "We deploy on Tuesdays at 10 am."


def replied(text, *memos):
    reply = Claim(text, "note", THEN + timedelta(hours=1))
    return judge_reply(None, reply, [Claim(memo, "note", THEN) for memo in memos])


@pytest.mark.parametrize(
    "text",
    ["+1", "Yes, that's right.", "Sounds good to me!", "Can confirm, we deploy on Tuesdays."],
)
def test_a_confirming_reply_is_identical(text):
    assert replied(text, DEPLOYS)[0].verdict == Verdict.IDENTICAL


def test_added_detail_joins_the_memo():
    [judgement] = replied("Also, the replicas will follow a week later.", BILLING)
    assert judgement.verdict == Verdict.SAME_TOPIC
    assert judgement.revised_text == f"{BILLING} The replicas will follow a week later."


@pytest.mark.parametrize(
    ("memo", "text", "corrected"),
    [
        (DEPLOYS, "No, Thursdays.", "We deploy on Thursdays at 10 am."),
        (DEPLOYS, "make that 11 am", "We deploy on Tuesdays at 11 am."),
        (DEPLOYS, "Not anymore, Fridays.", "We deploy on Fridays at 10 am."),
        (DEPLOYS, "It's 11 am now.", "We deploy on Tuesdays at 11 am."),
        (BILLING, "Correction: it's April, not March.", BILLING.replace("March", "April")),
        (BILLING, "No, we decided on MySQL instead.", BILLING.replace("PostgreSQL 17", "MySQL")),
        ("Priya owns billing.", "Actually Marco does.", "Marco owns billing."),
        ("Run `make key` first.", "Sorry, it's `make keys`.", "Run `make keys` first."),
        ("We use Redis.", "Actually we don't use Redis.", "We don't use Redis."),
    ],
)
def test_a_correction_yields_a_memo_that_reads_on_its_own(memo, text, corrected):
    [judgement] = replied(text, memo)
    assert (judgement.verdict, judgement.revised_text) == (Verdict.CONTRADICTS, corrected)


@pytest.mark.parametrize(
    "text",
    [
        "The office is closed on 2 January.",
        "Unrelated: billing has a new logo.",
        "The offsite is in April now.",
        "Why March?",
        "thanks!",
        "Maybe we should use MySQL instead.",
        "I had PostgreSQL nightmares last night.",
        "",
    ],
)
def test_other_replies_leave_the_memo_alone(text):
    assert replied(text, BILLING)[0].verdict == Verdict.DIFFERENT


def test_a_bare_objection_is_unsure():
    assert replied("That's wrong.", BILLING)[0].verdict == Verdict.UNSURE


def test_a_reply_touches_only_the_memo_that_it_is_about():
    verdicts = [j.verdict for j in replied("Actually we deploy on Fridays.", BILLING, DEPLOYS)]
    assert verdicts == [Verdict.DIFFERENT, Verdict.CONTRADICTS]


@pytest.mark.parametrize(
    "text",
    [
        "Yes. Also heads up, the office is closed on Friday.",
        "heads up the office is closed on Friday",
        "+1. FYI the VPN certificate expires next week.",
        "Agreed. Also, lunch is cancelled.",
    ],
)
def test_other_news_is_left_to_be_captured_apart(text):
    assert replied(text, BILLING)[0].verdict == Verdict.DIFFERENT


def test_news_of_the_memos_own_subject_joins_it():
    [judgement] = replied("Yes. Also heads up, billing will be read-only that night.", BILLING)
    assert judgement.revised_text == f"{BILLING} Billing will be read-only that night."
