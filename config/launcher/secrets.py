"""Secrets that are generated on first use and kept in the home folder."""

import os
import secrets
import tempfile
from contextlib import suppress

from core import folders


def secret_key() -> str:
    path = folders.create(folders.home(), mode=0o711) / "secret_key"
    if not path.exists():
        # Linking a finished file means that two first starts agree, and neither reads half a key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
