"""Obeys "forget that" and "forget what I said about X".

`requests.py` recognises a request and finds what it means, without writing, so that a context can
say what will happen. `obey.py` does it. An LLM has no say in either.
"""
