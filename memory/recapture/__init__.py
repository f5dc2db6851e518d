"""Capture a withheld message again, without the statements whose memos were deleted."""
