"""Says how a new statement stands to the memos that it resembles."""

from memory.inference import infer, prepare

from .engines import judge, judge_reply
from .local.keys import attribute_keys
from .verdicts import Claim, Judgement, Verdict

__all__ = [
    "Claim",
    "Judgement",
    "Verdict",
    "attribute_keys",
    "infer",
    "judge",
    "judge_reply",
    "prepare",
]
