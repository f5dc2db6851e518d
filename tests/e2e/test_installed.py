"""Memotide installed outside its checkout. Its dependencies are those of this environment."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.stack import Stack
from tests.support.first_use import QUESTION, admin_styles, prompt, run_printed_curl_lines

PROJECT = Path(__file__).resolve().parents[2]
ANA = {"user_id": "ana"}


def pip(action, *arguments):
    offline = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, "-m", "pip", action, *offline, *arguments], check=True)


def wheel(folder):
    pip("wheel", "--wheel-dir", folder, PROJECT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    repository = folder / "repository"
    shutil.copytree(PROJECT, repository, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    return f"git+{repository.as_uri()}"


def recalled_over_mcp(client, url):
    params = {"name": "recall", "arguments": {"query": QUESTION}}
    headers = {"Accept": "application/json, text/event-stream", "Memotide-Person": "ana"}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return client.post(url, json=call, headers=headers).text


@pytest.mark.parametrize("source", [wheel, git_url])
def test_memotide_up_serves_the_api_and_a_styled_admin(source, tmp_path):
    site = tmp_path / "site"
    pip("install", "--target", site, source(tmp_path))
    with Stack({"PYTHONPATH": str(site)}, command=[str(site / "bin" / "memotide")]) as stack:
        run_printed_curl_lines(stack)
        with stack.client() as client:
            assert "Lviv" in prompt(client, "ana")
            assert "Lviv" in recalled_over_mcp(client, f"{stack.url}/mcp")
            listed = client.post(f"{stack.url}/mem0/v3/memories/", json={"filters": ANA})
            assert "Lviv" in listed.text
        styles = admin_styles(stack)
    assert any(asset.endswith(".css") for asset in styles)
    assert set(styles.values()) == {200}
