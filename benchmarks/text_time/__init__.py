"""Sends awkward texts by every route that reads text, and compares their cost with prose's."""
