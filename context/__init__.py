"""Builds the prompt for one turn. Start at build.py, which runs the four stages in order.

turn/ loads the turn, retrieval/ finds candidates, curation/ picks among them, and prompt/ fits and
renders them. A stage imports only from those before it.
"""
