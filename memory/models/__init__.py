from memory.models.history import Conflict, MemoChange
from memory.models.links import LaterLink
from memory.models.memos import Memo
from memory.models.postings import MemoEntry, MemoPosting, MessageEntry, MessagePosting
from memory.models.progress import Capture, MemoReceipt, Recapture, ThreadSubscription
from memory.models.reinforcements import Reinforcement
from memory.models.vectors import AnchorVector, MemoVector, MessageVector, VectorIndex

__all__ = [
    "AnchorVector",
    "Capture",
    "Conflict",
    "LaterLink",
    "Memo",
    "MemoChange",
    "MemoEntry",
    "MemoPosting",
    "MemoReceipt",
    "MemoVector",
    "MessageEntry",
    "MessagePosting",
    "MessageVector",
    "Recapture",
    "Reinforcement",
    "ThreadSubscription",
    "VectorIndex",
]
