"""Programs from conda-forge and models from Hugging Face: fetched once, then used offline."""

import asyncio
import logging
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from core import folders

CHANNEL = "conda-forge"
COMPLETE = ".complete"
# What Memotide's own models were trained and measured with. A model of one's own follows `main`.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
}


class DownloadFailed(Exception):
    """Its text is one line that names what could not be fetched, and why."""


def conda_package(spec: str) -> Path:
    """Return the folder of one unpacked conda-forge package, without its dependencies."""
    folder = folders.cache() / "packages" / _folder_name(spec)
    return _once(folder, f"{spec} from {CHANNEL}", lambda: asyncio.run(_unpack(spec, folder)))


def conda_environment(specs: Sequence[str], cache: Path | None = None) -> Path:
    """Return a prefix that holds conda-forge packages and all they need. Programs are in `bin`."""
    folder = (cache or folders.cache()) / "programs" / _folder_name(" ".join(specs))
    what = f"{' and '.join(specs)} from {CHANNEL}"
    return _once(folder, what, lambda: asyncio.run(_install(specs, folder)))


def hub_files(repo: str, filenames: Sequence[str]) -> Path:
    """Return a folder that holds these files of a Hugging Face model, under their own paths."""
    folder = folders.cache() / "models" / repo.replace("/", "--")
    for filename in filenames:
        if not (folder / filename).is_file():
            with _fetching(folder, f"{filename} of {repo} from Hugging Face"):
                _fetch_from_hub(repo, filename, folder)
    return folder


def _once(folder: Path, what: str, fill: Callable[[], None]) -> Path:
    # Conda writes the prefix into the files, so a folder cannot be filled aside and renamed.
    if not (folder / COMPLETE).exists():
        with _fetching(folder, what):
            if not (folder / COMPLETE).exists():
                shutil.rmtree(folder, ignore_errors=True)
                fill()
                (folder / COMPLETE).touch()
    return folder


@contextmanager
def _fetching(folder: Path, what: str) -> Iterator[None]:
    try:
        folders.create(folder.parent)
        with FileLock(f"{folder}.lock"):
            yield
    except Exception as error:  # Both clients raise many types that share no base.
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        raise DownloadFailed(f"Could not download {what}: {cause}") from error


def _fetch_from_hub(repo: str, filename: str, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    hf_hub_download(repo, filename, revision=REVISIONS.get(repo), local_dir=folder)


async def _unpack(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway, Subdir
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=folders.cache() / "conda" / "index")
    found = await gateway.query([CHANNEL], [Subdir.current(), "noarch"], [spec], recursive=False)
    records = [record for subdir in found for record in subdir]
    if not records:
        raise LookupError("there is no such package")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client.default_client(), newest.url, folder, newest.sha256)


async def _install(specs: Sequence[str], prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    store = folders.cache() / "conda"
    gateway = Gateway(cache_dir=store / "index")
    records = await solve([CHANNEL], specs, gateway, virtual_packages=VirtualPackage.detect())
    # Root hands these programs to another user, who must be able to read them.
    umask = os.umask(0o022)
    try:
        await install(records, prefix, store / "packages", show_progress=sys.stderr.isatty())
    finally:
        os.umask(umask)


def _folder_name(spec: str) -> str:
    return re.sub(r"[^\w.]+", "-", spec).strip("-.")
