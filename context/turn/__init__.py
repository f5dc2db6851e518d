"""Stage 1: who speaks, who will read, what was said, and what it calls for. Start at load.py."""
