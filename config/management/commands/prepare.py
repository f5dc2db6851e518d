from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.template.loader import render_to_string

from config.connections import broker_fault
from config.first_start import create_first_credentials
from config.launcher.console import step
from config.schema import setup_lock
from core.embeddings import active_model, embedder_for
from core.management.base import MemotideCommand
from memory import capture
from memory.evolution import judge


class Command(MemotideCommand):
    help = "Migrate, download the models, and on an empty database create a login and a key."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the address to print")

    def handle(self, *, url: str, **options: Any) -> None:
        if fault := broker_fault(settings.MEMOTIDE_BROKER_URL):
            raise CommandError(fault)
        with step("Preparing the embedder"):
            model = active_model()
            embedder_for(model.name)
        with step("Preparing the language models"):
            capture.prepare()
            judge.prepare()
        with setup_lock():
            credentials = create_first_credentials()
        if credentials:
            shown = {"url": settings.MEMOTIDE_URL or url, "credentials": credentials}
            self.stdout.write(render_to_string("launcher/first_start.txt", shown))
