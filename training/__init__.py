"""Trains the change model: `scripts/train`. Only this package needs torch.

`examples.py` reads and varies the examples, `network.py` is the model, and `__main__.py` the loop.
"""
