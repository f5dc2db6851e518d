"""The nightly cycle as pure functions. `cycle.run_cycle` is the way in."""
