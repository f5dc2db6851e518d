"""Load Memotide's own export, whole or not at all."""

from operations.importing.restoring.document import is_export
from operations.importing.restoring.service import restore_export

__all__ = ["is_export", "restore_export"]
