"""The Model Context Protocol. tools.toml says what a model is told, and tools.py what happens.

Only server.py imports the SDK, and it is itself imported late: most installs never need its memory.
"""
