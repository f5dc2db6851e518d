from django.dispatch import Signal

#: workspace, memos. Sent inside the transaction that makes them or changes their text, topics,
#: dates or audience. A receiver must drop what it holds of the old text before it returns.
memos_changed = Signal()
