"""What became of a history's memos: counts, and what a reader must check by eye."""

from collections.abc import Iterator
from pathlib import Path

import httpx2

from benchmarks.prompt.histories import History, Json

STANDING = ("instruction", "boundary")


def memos_of(client: httpx2.Client, history: History) -> list[Json]:
    """Each once, though several people may see it."""
    found = {memo["id"]: memo for person in history.people for memo in _pages(client, person)}
    return list(found.values())


def report(memos: dict[History, list[Json]]) -> None:
    every = [memo for found in memos.values() for memo in found]
    outdated = [_is_marked(id, found) for h, found in memos.items() for id in h.outdated]
    print(
        f"  {len(every)} memos: {sum(m['status'] == 'superseded' for m in every)} superseded, "
        f"{sum(bool(m['later']) for m in every)} linked, "
        f"{sum(m['kind'] in STANDING for m in every)} instructions or boundaries"
    )
    if outdated:
        print(f"  {sum(outdated)} of {len(outdated)} outdated messages are superseded or linked")


def write(path: Path, memos: dict[History, list[Json]]) -> None:
    by_id = {memo["id"]: memo for found in memos.values() for memo in found}
    with path.open("a", encoding="utf-8") as file:
        for memo in by_id.values():
            if memo["status"] == "superseded":
                successor = by_id.get(memo["superseded_by"], {"text": "(denied)"})
                print("superseded", memo["text"], successor["text"], sep="\t", file=file)
            for link in memo["later"]:
                print("linked", memo["text"], link["text"], sep="\t", file=file)
            if memo["kind"] in STANDING:
                print(memo["kind"], memo["text"], sep="\t", file=file)


def _is_marked(message: str, memos: list[Json]) -> bool:
    stated = (m for m in memos if any(source["message"] == message for source in m["sources"]))
    return any(memo["status"] == "superseded" or memo["later"] for memo in stated)


def _pages(client: httpx2.Client, person: str) -> Iterator[Json]:
    page = client.get("/memos/", params={"person": person, "status": "all", "limit": 200})
    while True:
        answer = page.raise_for_status().json()
        yield from answer["results"]
        if not answer["next"]:
            return
        page = client.get(answer["next"])
