import json
import subprocess
from pathlib import Path

from core.downloads import hub_files
from core.embeddings.local import QUANTISED, SETTINGS

MODEL = "Xenova/all-MiniLM-L6-v2"


class Peer:
    """mem0, in another process, with the very embedder files that Memotide uses."""

    def __init__(self, python: Path, weights: str = QUANTISED) -> None:
        script = Path(__file__).with_name("mem0_peer.py")
        command = [str(python), "-P", str(script), str(hub_files(MODEL, [weights, *SETTINGS]))]
        self.process = subprocess.Popen(
            [*command, weights], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def add(self, user: str, text: str, id: str) -> float:
        return self._call(user=user, text=text, id=id)[0]

    def search(self, user: str, text: str) -> tuple[float, list[str]]:
        return self._call(user=user, text=text)

    def close(self) -> None:
        self.process.communicate()

    def _call(self, **request: str) -> tuple[float, list[str]]:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        seconds, ids = json.loads(self.process.stdout.readline())
        return seconds, ids
