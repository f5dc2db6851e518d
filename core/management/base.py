from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.errors import Refusal


class MemotideCommand(BaseCommand):
    """Prints a service's refusal as one line."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
