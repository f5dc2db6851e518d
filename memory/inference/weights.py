"""Reads a safetensors file as a memory map.

The safetensors package copies each tensor out of the file. A map is shared by every process, and
the word table, which is two thirds of the file, costs only the rows that are read.
"""

import json
import mmap
from pathlib import Path

import numpy as np

LENGTH_BYTES = 8


def map_weights(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = LENGTH_BYTES + int.from_bytes(mapped[:LENGTH_BYTES], "little")
    data = memoryview(mapped)[start:]
    return {
        name: np.frombuffer(data[slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])
        for name, entry in json.loads(mapped[LENGTH_BYTES:start]).items()
        if entry.get("dtype") == "F32"
    }
