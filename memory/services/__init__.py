"""Every write to a memo. `operator` is the name of whoever asked for it in the admin."""

from memory.services.curate import resolve_conflict, undo_supersession
from memory.services.delete_memo import delete_memo
from memory.services.merge_memos import merge_memos
from memory.services.review_links import confirm_link, dismiss_link
from memory.services.update_memo import archive_memo, mark_helpful, restore_memo, update_memo
from memory.services.withhold_message import withhold_message
from memory.services.write_memo import write_memo

__all__ = [
    "archive_memo",
    "confirm_link",
    "delete_memo",
    "dismiss_link",
    "mark_helpful",
    "merge_memos",
    "resolve_conflict",
    "restore_memo",
    "undo_supersession",
    "update_memo",
    "withhold_message",
    "write_memo",
]
