from argparse import ArgumentParser
from typing import Any

from conversations.models import Message
from conversations.selectors import get_person
from core.errors import Invalid, NotFound
from core.management.base import MemotideCommand
from core.models import Workspace
from core.text import storable
from memory.search import Hit, Query, search
from memory.search.asking import find_asker


class Command(MemotideCommand):
    help = "Search a workspace's messages and memos, and print the best."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query")
        parser.add_argument("--workspace", required=True)
        parser.add_argument("--person", help="search what they may see; by default, what all may")
        parser.add_argument("--limit", type=int, default=10)
        parser.add_argument("--explain", action="store_true", help="show the parts of each score")

    def handle(
        self, *args: Any, query: str, person: str | None, limit: int, **options: Any
    ) -> None:
        if not query.strip():
            raise Invalid("query", "It is empty.")
        if limit < 1:
            raise Invalid("limit", "It must be at least 1.")
        if not (workspace := Workspace.objects.filter(name=options["workspace"]).first()):
            raise NotFound("workspace", f"There is no workspace {options['workspace']!r}.")
        if person:
            get_person(workspace, person)
        asker, readers = find_asker(workspace, person=person)
        hits = search(readers, Query(storable(query), limit=limit, person=asker))
        if hits.degraded:
            self.stderr.write("The embedder is down, so only words were matched.")
        for hit in hits:
            self.stdout.write(_describe(hit, explain=options["explain"]))
        if not hits:
            hint = "" if person else " Private conversations need --person."
            self.stdout.write(f"Nothing found.{hint}")


def _describe(hit: Hit, *, explain: bool) -> str:
    item = hit.item
    if isinstance(item, Message):
        at, source = item.at, f"{item.role} message in {item.session or 'no session'}"
    else:
        at, source = item.held_from, f"{item.kind} memo"
    about = [
        f"{at:%Y-%m-%d}",
        source,
        item.person.name if item.person else "",
        "outdated" if hit.outdated else "",
    ]
    lines = [f"{hit.relevance:.2f}  {hit.excerpt or item.text}", ", ".join(filter(None, about))]
    if explain:
        lines.append(", ".join(f"{name} {n:+.2f}" for name, n in hit.explanation.items() if n))
    return "\n      ".join(map(_printable, lines))


def _printable(text: str) -> str:
    """Someone's text must not be able to send commands to the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
