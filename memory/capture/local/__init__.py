"""The engine that needs no LLM: grammar finds clauses that stand alone, a classifier sorts them."""
