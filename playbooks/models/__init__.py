from playbooks.models.playbooks import PlaybookVersion, StoredPlaybook
from playbooks.models.traces import Trace

__all__ = ["PlaybookVersion", "StoredPlaybook", "Trace"]
