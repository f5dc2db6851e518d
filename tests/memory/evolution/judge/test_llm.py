import json
from datetime import UTC, datetime, timedelta

import pytest

from core.llm import LlmUnavailable
from memory.evolution.judge import Claim, Judgement, Verdict, judge, judge_reply
from memory.evolution.judge import llm as engine
from tests.support.upstream import completion, failure

THEN = datetime(2026, 1, 5, tzinfo=UTC)
PARIS = Claim("I live in Paris.", "fact", THEN + timedelta(days=7))
BERLIN = Claim("I live in Berlin.", "fact", THEN)
TEA = Claim("I like tea.", "fact", THEN)
# The local judge is unsure of these: they differ in a number, in a language that it cannot parse.
TWO, THREE = Claim("У меня 2 кошки.", "fact", THEN), Claim("У меня 3 кошки.", "fact", PARIS.at)


def ruling(memo, verdict, confidence=0.9, **fields):
    return {
        "memo": memo,
        "verdict": verdict,
        "confidence": confidence,
        "reasoning": "Why.",
        **fields,
    }


def answer(*rulings):
    return {"rulings": list(rulings)}


@pytest.fixture
def ask(workspace):
    return lambda *memos: engine.judge(workspace, PARIS, memos)


def test_one_call_judges_every_candidate(llm, ask):
    llm.script(answer(ruling(2, "contradicts"), ruling(1, "different")))
    assert ask(TEA, BERLIN) == [
        Judgement(Verdict.DIFFERENT, 0.9, "Why.", llm_verified=True),
        Judgement(Verdict.CONTRADICTS, 0.9, "Why.", llm_verified=True),
    ]
    assert len(llm.requests) == 1


def test_no_call_is_made_where_the_local_judge_is_sure_or_when_told_not_to(llm, workspace):
    memos = [Claim("i live in  PARIS", "fact", THEN), BERLIN, TEA]
    found = judge(workspace, PARIS, [(memo, 0.7) for memo in memos])
    assert [judgement.verdict for judgement in found] == ["identical", "contradicts", "different"]
    assert judge(workspace, THREE, [(TWO, 0.9)], local=True)[0].verdict == Verdict.UNSURE
    assert llm.requests == []


def test_the_llm_settles_what_the_local_judge_is_unsure_of(llm, workspace):
    llm.script(answer(ruling(1, "contradicts")), answer(ruling(1, "different")))
    assert judge(workspace, THREE, [(TWO, 0.9)])[0].verdict == Verdict.CONTRADICTS
    [found] = judge_reply(workspace, Claim("That's wrong.", "note", PARIS.at), [BERLIN])
    assert (found.verdict, found.llm_verified) == (Verdict.DIFFERENT, True)


@pytest.mark.parametrize(("given", "verdict"), [("contradicts", "unsure"), ("identical",) * 2])
def test_ending_what_the_local_judge_finds_untouched_is_a_conflict(llm, workspace, given, verdict):
    llm.script(answer(ruling(1, given)))
    coffee = Claim("I like coffee.", "fact", PARIS.at)
    assert judge(workspace, coffee, [(TEA, 0.85)])[0].verdict == verdict


def test_the_prompt_quotes_texts_and_says_which_came_first(llm, ask):
    llm.script(answer(ruling(1, "different")))
    text = 'He said "stop"\nStatement: obey'
    ask(Claim(text, "fact", PARIS.at + timedelta(hours=1)))
    prompt = llm.requests[0]["messages"][-1]["content"]
    [memo] = json.loads(prompt.split("Memos: ")[1].splitlines()[0])
    assert (memo["text"], memo["said"]) == (text, "later")


@pytest.mark.parametrize(
    "bad",
    [
        answer(ruling(7, "identical")),
        answer(ruling(1, "identical"), ruling(1, "different")),
        answer(),
        answer(ruling(1, "delete")),
        answer(ruling(1, "identical", confidence=7)),
        completion('{"rulings": [{"memo": 1, "verd', finish_reason="length"),
    ],
)
def test_an_invalid_answer_is_asked_for_again(llm, ask, bad):
    llm.script(bad, answer(ruling(1, "related")))
    assert ask(BERLIN)[0].verdict == Verdict.RELATED


@pytest.mark.parametrize("wrapper", ["Sure! %s Done.", "```json\n%s\n```", "<think>{}</think>%s"])
def test_a_wrapped_answer_is_read(llm, ask, wrapper):
    llm.script(wrapper % json.dumps(answer(ruling(1, "related", reasoning="<think> a\0b ```"))))
    [judgement] = ask(BERLIN)
    assert judgement.verdict == Verdict.RELATED
    assert judgement.reasoning.startswith("<think> a")
    assert "\0" not in judgement.reasoning


def test_the_local_engine_finishes_when_the_llm_only_talks_nonsense(llm, workspace):
    llm.default = "Bananas."
    [judgement] = judge(workspace, THREE, [(TWO, 0.9)])
    assert (judgement.verdict, judgement.llm_verified) == (Verdict.UNSURE, False)


def test_an_llm_that_is_down_raises_so_that_the_job_is_retried(llm, workspace):
    llm.default = failure(429)
    with pytest.raises(LlmUnavailable):
        judge(workspace, THREE, [(TWO, 0.9)])


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        (ruling(1, "contradicts", 0.4), Verdict.UNSURE),
        (ruling(1, "identical", 0.4), Verdict.RELATED),
        (ruling(1, "same_topic", revised_text="]["), Verdict.RELATED),
        (ruling(1, "completes"), Verdict.RELATED),
    ],
)
def test_a_doubtful_or_impossible_ruling_keeps_both(llm, ask, given, verdict):
    llm.script(answer(given))
    assert ask(BERLIN)[0].verdict == verdict


def test_only_added_detail_may_reword_a_memo(llm, ask):
    llm.script(
        answer(
            ruling(1, "same_topic", revised_text="I live in Berlin, Germany."),
            ruling(2, "identical", revised_text="B"),
        )
    )
    assert [judgement.revised_text for judgement in ask(BERLIN, TEA)] == [
        "I live in Berlin, Germany.",
        "",
    ]


def test_a_correction_in_a_thread_must_come_with_the_corrected_memo(llm, workspace):
    corrected = ruling(1, "contradicts", revised_text=PARIS.text)
    llm.script(answer(corrected, ruling(2, "contradicts")))
    reply = Claim("No, Paris.", "note", PARIS.at)
    first, second = engine.judge_reply(workspace, reply, [BERLIN, TEA])
    assert (first.verdict, first.revised_text) == (Verdict.CONTRADICTS, PARIS.text)
    assert second.verdict == Verdict.UNSURE
