"""Reads English text into facts: subject, predicate, values, amounts, negation, tense and cues."""

from .facts import Fact
from .readings import Amount, Reading, read

__all__ = ["Amount", "Fact", "Reading", "read"]
