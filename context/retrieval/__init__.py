"""Stage 2: finds the memos and messages that might go in. Start at gather.py."""
