"""A small invented history for each of the three apps, sent through the real pipeline."""

from operations.demo.loading import WORKSPACE, load_demo

__all__ = ["WORKSPACE", "load_demo"]
