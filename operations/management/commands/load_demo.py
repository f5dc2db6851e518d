from typing import Any

from core.management.base import MemotideCommand
from operations.demo import WORKSPACE, load_demo


class Command(MemotideCommand):
    help = f"Load a small invented history into the workspace {WORKSPACE!r}."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("Loading the demo. Its people and their words are invented.")
        state = "is in" if load_demo() else "was already in"
        self.stdout.write(f"The demo {state} the workspace {WORKSPACE!r}.")
