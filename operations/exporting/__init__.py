"""Write a person or a workspace out, in the format that docs/export.md describes."""

from operations.exporting.writing import export_data, export_response

__all__ = ["export_data", "export_response"]
