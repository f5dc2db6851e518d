"""Store staged memories as memos. They go through evolution, as a client's writes do."""

from tqdm import tqdm

from core.errors import Clash
from core.models import Workspace
from core.text import digest
from memory.models import Memo, MemoReceipt
from memory.services import write_memo
from operations.importing.report import Report
from operations.importing.stage import Stage


def load_memories(
    workspace: Workspace, stage: Stage, report: Report, bar: tqdm, *, dry_run: bool
) -> None:
    receipts = MemoReceipt.objects.filter(workspace=workspace)
    for place, fields in stage.remembered():
        bar.update()
        is_known = receipts.filter(key=digest(fields["id"])).exists()
        try:
            if not dry_run:  # Evolution may spend LLM calls, which no rollback would undo.
                write_memo(workspace=workspace, source=Memo.Source.IMPORT, **fields)
        except Clash as conflict:
            report.skip(place, str(conflict))
            continue
        report.known += is_known
        report.added["memo"] += not is_known
