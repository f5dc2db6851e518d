from memory.models.history import Conflict, MemoChange
from memory.models.memos import Memo
from memory.models.progress import Capture, MemoReceipt, ThreadSubscription
from memory.models.reinforcements import Reinforcement
from memory.models.vectors import AnchorVector, MemoVector, MessageVector

__all__ = [
    "AnchorVector",
    "Capture",
    "Conflict",
    "Memo",
    "MemoChange",
    "MemoReceipt",
    "MemoVector",
    "MessageVector",
    "Reinforcement",
    "ThreadSubscription",
]
