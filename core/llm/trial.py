"""A model may end or hide a memo only once it has answered a few known questions rightly."""

import functools
from collections.abc import Callable
from datetime import date
from typing import Any

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, Field

from core.language.wordlists import read_table
from core.llm.errors import LlmUnusable

PROMPT = "prompts/trial.txt"
QUESTIONS = read_table("core.llm", "data/trial.toml")["questions"]
#: Missing a change only leaves a link. Ending a true memo is never allowed.
MOST_MISSED = 1
FAILED = "The LLM failed the trial of its judgement, so it may not end or hide a memo."


class Trial(BaseModel):
    still_true: list[bool] = Field(min_length=len(QUESTIONS), max_length=len(QUESTIONS))

    @property
    def is_passed(self) -> bool:
        pairs = zip(QUESTIONS, self.still_true, strict=True)
        wrong = [question["holds"] for question, answer in pairs if answer != question["holds"]]
        return not any(wrong) and len(wrong) <= MOST_MISSED


def check_passed(ask: Callable[[str, dict[str, Any], type[Trial]], Trial]) -> None:
    """Each process asks once a day, since what answers to a model's name can change."""
    known = results(settings.OPENAI_BASE_URL, settings.MEMOTIDE_LLM_MODEL)
    if (today := timezone.now().date()) not in known:
        known[today] = ask(PROMPT, {"pairs": QUESTIONS}, Trial).is_passed
    if not known[today]:
        raise LlmUnusable(FAILED)


@functools.cache
def results(base_url: str, model: str) -> dict[date, bool]:
    return {}
