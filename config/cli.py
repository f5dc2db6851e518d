"""`memotide COMMAND`, which is also `manage.py`."""

import os
import sys
from collections.abc import Callable
from importlib import import_module

from config.launcher.console import LaunchError, one_line, say
from core.downloads import DownloadFailed

# These run without Django in their own process, so each is imported only when it is called.
SERVERS = {"up": "config.launcher.up", "web": "config.launcher.web"}

DEFAULT_ENVIRONMENT = {
    "DJANGO_SETTINGS_MODULE": "config.settings",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    # Requests already run side by side, and every thread's own malloc arena would add memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "MALLOC_ARENA_MAX": "2",
}


def main(arguments: list[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["help"]
    for variable, value in DEFAULT_ENVIRONMENT.items():
        os.environ.setdefault(variable, value)
    if name == "help" and rest and rest[0] in SERVERS:
        name, rest = rest[0], ["--help"]
    try:
        if name in SERVERS:
            server: Callable[[list[str]], int] = getattr(import_module(SERVERS[name]), name)
            return server(rest)
        from config.commands import run_command

        return run_command(name, rest)
    except (LaunchError, DownloadFailed) as error:
        say(one_line(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        if not error.filename:
            raise
        say(f"Cannot use {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        return 130
    return 1
