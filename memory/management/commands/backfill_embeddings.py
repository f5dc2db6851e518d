from typing import Any

from django.conf import settings
from tqdm import tqdm

from core.management.base import MemotideCommand
from memory.search.indexing.backfill import count_missing, prepare_model, switch_model


class Command(MemotideCommand):
    help = (
        "Embed everything with the model that MEMOTIDE_EMBEDDER names, then search with it. "
        "The service may keep running, and a run that was stopped carries on where it was."
    )

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        model = prepare_model(name=settings.MEMOTIDE_EMBEDDER)
        missing = count_missing(model)
        with tqdm(total=missing, unit=" texts", disable=not (missing and verbosity)) as bar:
            switch_model(model=model, progress=bar.update)
        self.stdout.write(f"Embedded {missing} texts. Searches use {model.name}.")
