"""Memos in time: open loops that fall due, repeat, move and pass, and memos that expire.

Start with `timing`, which says how a memo stands at a given time. `passing` stores that once it
is so, `recurrence` reads RRULEs, and `moves` reads "move it to Thursday".
"""
