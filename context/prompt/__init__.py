"""Stage 4: adds the background, fits the budget and renders. Start at offer.py, then compose.py."""
