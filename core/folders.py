"""Where Memotide keeps its files."""

import os
from pathlib import Path

# Root's own home is closed to the unprivileged user that runs the embedded database.
SYSTEM_HOME = Path("/var/lib/memotide")
SYSTEM_CACHE = Path("/var/lib/memotide-cache")


def home() -> Path:
    """The folder of one installation's data and generated secrets. It may not exist yet."""
    default = SYSTEM_HOME if is_root() else _xdg("XDG_DATA_HOME", ".local/share")
    return _from_environment("MEMOTIDE_HOME") or default


def cache() -> Path:
    """The folder of downloaded programs and models, which homes share. It may not exist yet."""
    default = SYSTEM_CACHE if is_root() else _xdg("XDG_CACHE_HOME", ".cache")
    return _from_environment("MEMOTIDE_CACHE") or default


def is_root() -> bool:
    return os.geteuid() == 0


def create(folder: Path, mode: int = 0o755) -> Path:
    """Make a folder and its parents whatever the umask, leaving those that exist as they are."""
    if not folder.is_dir():
        create(folder.parent)
        folder.mkdir(mode, exist_ok=True)
        folder.chmod(mode)
    return folder


def _xdg(variable: str, default: str) -> Path:
    return (_from_environment(variable) or Path.home() / default) / "memotide"


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None
