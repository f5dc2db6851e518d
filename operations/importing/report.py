import sys
from collections import Counter
from dataclasses import dataclass, field
from typing import TextIO

from tqdm import tqdm

MAX_NOTES = 20
LOG_PAUSE = 10


@dataclass
class Report:
    """Counts what an import did. Skipped rows go straight to `out`, since there may be millions."""

    out: TextIO = field(default_factory=lambda: sys.stderr)
    progress: bool = False
    added: Counter[str] = field(default_factory=Counter)
    known: int = 0
    skipped: int = 0
    notes: list[str] = field(default_factory=list)

    def skip(self, place: str, cause: str) -> None:
        self.skipped += 1
        write = tqdm.write if self.out.isatty() else print
        write(_printable(f"Skipped {place}: {cause}"), file=self.out)

    def note(self, text: str) -> None:
        """Say once what was assumed."""
        if (text := _printable(text)) not in self.notes:
            self.notes.append(text)

    def detail(self, text: str) -> None:
        """A note of a kind that a file can give without end. It never crowds out the others."""
        if len(self.notes) < MAX_NOTES:
            self.note(text)

    def bar(self, step: str, total: int, unit: str) -> tqdm:
        in_a_log = {"file": Log(self.out), "mininterval": LOG_PAUSE, "delay": LOG_PAUSE}
        return tqdm(
            desc=step,
            total=total,
            unit=unit,
            unit_scale=True,
            leave=False,
            disable=not self.progress,
            **({"file": self.out} if self.out.isatty() else in_a_log),
        )


@dataclass
class Log:
    """A bar redraws itself in place. In a file, each drawing needs a line of its own."""

    out: TextIO

    def write(self, drawing: str) -> None:
        if drawing.strip():
            print(drawing.strip(), file=self.out, flush=True)


def _printable(text: str) -> str:
    """A file's own words must not drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
