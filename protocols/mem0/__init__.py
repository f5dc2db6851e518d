"""The routes that mem0's `MemoryClient` calls. A mem0 memory is a memo.

inputs.py checks requests, selection.py finds what one is about, and outputs.py words the answers.
"""
