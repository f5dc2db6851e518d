from django.dispatch import Signal

#: workspace, before (its policy until now). Sent inside the transaction.
policy_changed = Signal()
