"""Says how a new statement stands to the memos that it resembles."""

from .engines import judge, judge_reply
from .local.completion import completed
from .local.keys import attribute_keys
from .nli import infer, prepare
from .verdicts import Claim, Judgement, Verdict

__all__ = [
    "Claim",
    "Judgement",
    "Verdict",
    "attribute_keys",
    "completed",
    "infer",
    "judge",
    "judge_reply",
    "prepare",
]
