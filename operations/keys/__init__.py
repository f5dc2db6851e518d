"""API keys for a workspace or for one of its people. core.api.permissions enforces them."""
