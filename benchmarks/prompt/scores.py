"""Asks each question, and prints how much of its evidence the prompt holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from benchmarks.prompt.bm25 import Bm25
from benchmarks.prompt.histories import History, Json, Question
from core.tokens import count_tokens

MEMO_FIELDS = ("memos", "essentials", "instructions", "open_loops")
OFF_TOPIC = (Path(__file__).parents[1] / "search" / "off_topic.txt").read_text().splitlines()
QUIET_TOKENS = 400

Ask = Callable[[History, Json], Json]


@dataclass(frozen=True)
class Score:
    question: Question
    messages: list[Json]
    evidence: float
    tokens: int
    baseline_evidence: float
    baseline_tokens: int


def messages_in(context: Json) -> set[str]:
    """Those that are recalled, or are a memo's source or later link."""
    memos = [memo for name in MEMO_FIELDS for memo in context.get(name, ())]
    links = [link for memo in memos for link in (*memo["sources"], *memo.get("later", ()))]
    return {hit["id"] for hit in context["recalled"]} | {link["message"] for link in links}


def score(ask: Ask, history: History, every: int = 1) -> list[Score]:
    baseline, scores = Bm25(history), []
    for question in history.questions[::every]:
        context = ask(history, history.request(question.text))
        found, tokens = baseline.prompt(question.text)
        share, baseline_share = (_share(question, ids) for ids in (messages_in(context), found))
        scores.append(
            Score(question, context["messages"], share, context["tokens"], baseline_share, tokens)
        )
    return scores


def report(name: str, scores: Sequence[Score]) -> None:
    print(f"\n{name:<30}{'questions':>10}{'evidence':>10}{'tokens':>8}{'BM25':>8}{'tokens':>8}")
    for ability in sorted({each.question.ability for each in scores}):
        _row(ability, [each for each in scores if each.question.ability == ability])
    _row("all", scores)


def report_off_topic(ask: Ask, history: History, texts: Iterable[str] = OFF_TOPIC) -> None:
    """With the workspace's own budget, so that only relevance keeps the block small."""
    contexts = [ask(history, history.request(text) | {"budget": None}) for text in texts]
    sizes = [count_tokens(context["block"]) for context in contexts]
    print(
        f"  {len(contexts)} off-topic messages from {history.people[0]}: "
        f"{sum(not context['recalled'] for context in contexts)} recall no message, "
        f"{sum(size <= QUIET_TOKENS for size in sizes)} have a block of at most {QUIET_TOKENS} "
        f"tokens (mean {mean(sizes):.0f}, most {max(sizes)})",
        flush=True,
    )


def _share(question: Question, found: set[str]) -> float:
    return len(question.evidence & found) / len(question.evidence)


def _row(label: str, scores: Sequence[Score]) -> None:
    print(
        f"  {label:<28}{len(scores):>10}"
        f"{mean(s.evidence for s in scores):>10.1%}{mean(s.tokens for s in scores):>8.0f}"
        f"{mean(s.baseline_evidence for s in scores):>8.1%}"
        f"{mean(s.baseline_tokens for s in scores):>8.0f}",
        flush=True,
    )
