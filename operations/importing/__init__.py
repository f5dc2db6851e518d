"""Bring history in. A file is read and checked to its end before any of it is stored."""

from operations.importing.options import Options
from operations.importing.report import Report
from operations.importing.service import import_history

__all__ = ["Options", "Report", "import_history"]
