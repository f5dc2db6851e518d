"""Finds what a message points back to."""

from context.retrieval.references.local import detect_references
from context.retrieval.references.reference import Reference, ReferenceType

__all__ = ["Reference", "ReferenceType", "detect_references"]
