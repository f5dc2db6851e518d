"""Measures how much of what a question needs is in its prompt. Start at __main__.py."""
