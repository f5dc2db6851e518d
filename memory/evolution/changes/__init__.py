"""What a whole message does to earlier memos, whether or not capture made a statement of it.

`passages.py` cuts the message up, `nearby.py` pairs the passages with memos, `findings.py` turns
the change model's answers into outcomes, and `apply.py` carries them out. Start in `follow.py`.
"""
