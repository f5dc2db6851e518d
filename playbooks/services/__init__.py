from playbooks.services.record_trace import record_trace

__all__ = ["record_trace"]
