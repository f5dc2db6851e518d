"""Runs Memotide on one machine. Nothing here imports Django, which keeps `up` itself small."""
