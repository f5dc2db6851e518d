from pathlib import Path

import pytest

from core import downloads
from memory.capture.local.classifier import EMBEDDER
from memory.inference import REPOSITORY


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMOTIDE_CACHE", str(tmp_path))


def test_an_interrupted_download_is_one_line_and_then_starts_afresh(monkeypatch):
    async def break_off(spec, folder):
        folder.mkdir()
        (folder / "half").touch()
        raise ConnectionError("connection\nreset")

    async def finish(spec, folder):
        folder.mkdir()
        (folder / "whole").touch()

    monkeypatch.setattr(downloads, "_unpack", break_off)
    with pytest.raises(downloads.DownloadFailed, match="model from conda-forge: connection reset"):
        downloads.conda_package("model")

    monkeypatch.setattr(downloads, "_unpack", finish)
    assert [path.name for path in downloads.conda_package("model").glob("[!.]*")] == ["whole"]

    monkeypatch.setattr(downloads, "_unpack", break_off)
    assert (downloads.conda_package("model") / "whole").exists()


@pytest.mark.parametrize("repo", [EMBEDDER.removeprefix("local:"), REPOSITORY])
def test_memotides_own_models_are_fetched_at_the_documented_revision(monkeypatch, repo):
    asked = {}
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **given: asked.update(given))

    downloads.hub_files(repo, ["tokenizer.json"])

    manual = (Path(__file__).parents[2] / "docs" / "install.md").read_text()
    assert f"| `{repo}` | Hugging Face | `{asked['revision'][:7]}` |" in manual
