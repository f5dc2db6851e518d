"""How the apps above learn of changes. Each is sent inside the transaction that makes it."""

from django.dispatch import Signal

#: workspace, messages (saved Message rows), priority. Also sent after an edit, share or unshare.
messages_stored = Signal()

#: workspace, message_ids, and becomes or among. Sent before they are edited, reshared or deleted,
#: with their rows locked. A receiver must remove whatever it derived from them before it returns.
#: In a change there is only one, and `becomes` is that message as it will be saved. In a deletion
#: `among` is a queryset of all that are going, of which these may be one batch.
messages_withdrawn = Signal()

#: workspace, message_ids. Their memo was deleted: they stay, but nothing may repeat them.
messages_withheld = Signal()

#: message. Its reactions changed.
reactions_changed = Signal()

#: session. A thread was created.
thread_started = Signal()

#: person. Sent ahead of `person_erasing`, in one transaction after another, for as long as a
#: receiver answers True. A receiver that has much to remove takes a batch of it each time.
erasure_advancing = Signal()

#: person. Sent after their messages are gone, and before their row is deleted.
person_erasing = Signal()
