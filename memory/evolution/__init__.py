"""Decides what a new statement does to the memos that exist. Other code uses only these names."""

from memory.evolution.pipeline import evolve
from memory.evolution.said import Decision, MemoAction, Receipt, Said
from memory.evolution.threads import follow_thread

__all__ = [
    "Decision",
    "MemoAction",
    "Receipt",
    "Said",
    "evolve",
    "follow_thread",
]
