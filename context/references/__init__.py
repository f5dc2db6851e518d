"""Finds what a message points back to."""

from context.references.local import detect_references
from context.references.reference import Reference, ReferenceType

__all__ = ["Reference", "ReferenceType", "detect_references"]
