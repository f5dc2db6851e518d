"""Stage 3: decides which candidates go in, and in what order. Start at curate.py."""
