"""Slack's export: lists of people and of conversations, and a file for each conversation's day."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from core.errors import Invalid
from core.language.folding import normalize
from operations.importing.entries import Entry, ImportedMessage, Note, Profile, Setting, Skipped
from operations.importing.formats.slack_text import readable
from operations.importing.reading.archives import ArchiveMember
from operations.importing.reading.json_values import json_records
from operations.importing.reading.text import Text

PUBLIC = "channels.json"
LISTS = (PUBLIC, "groups.json", "mpims.json", "dms.json")
USERS = ("users.json", "org_users.json")
DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
SPEECH = (None, "thread_broadcast", "bot_message", "file_share", "me_message", "file_comment")
MISSHAPEN = (AttributeError, KeyError, TypeError, ValueError)


def is_export(parts: list[ArchiveMember]) -> bool:
    return any(part.path.name in LISTS for part in parts)


def entries(parts: list[ArchiveMember], advance: Callable[[int], object]) -> Iterator[Entry]:
    try:
        users = [user for part in parts if part.path.name in USERS for user in _listed(part)]
        profiles = [_profile(user) for user in users]
        bots = {user["id"] for user in users if user.get("is_bot")} | {"USLACKBOT"}
        settings = dict(_settings(parts, bots))
    except MISSHAPEN:
        raise Invalid(
            None, "The lists of users and channels are not as Slack writes them."
        ) from None
    names = {profile.person: profile.display_name for profile in profiles}
    names |= {setting.id: setting.metadata.get("name", "") for setting in settings.values()}
    yield from profiles
    done = 0
    for part in sorted(parts, key=lambda part: part.path):
        if DAY.fullmatch(part.path.name):
            yield from _day(part, settings.get(part.path.parent), names, bots)
        advance(done := done + part.size)


def _listed(part: ArchiveMember) -> Iterator[dict[str, Any]]:
    try:
        for record in json_records(Text(part, "utf-8")):
            if isinstance(record, Skipped):
                raise Invalid(record.place, record.cause)
            if isinstance(record, tuple):
                yield record[1]
    except Invalid as error:
        raise Invalid(str(part.path), str(error)) from None


def _profile(user: dict[str, Any]) -> Profile:
    profile = user.get("profile") or {}
    names = (user.get("real_name"), profile.get("real_name"), profile.get("display_name"))
    return Profile(
        user["id"], next(filter(None, names), user.get("name", "")), user.get("tz") or ""
    )


def _settings(
    parts: list[ArchiveMember], bots: set[str]
) -> Iterator[tuple[PurePosixPath, Setting]]:
    """Private lists come last, so that a folder which two lists claim is not made public."""
    lists = [part for part in parts if part.path.name in LISTS]
    for part in sorted(lists, key=lambda part: part.path.name != PUBLIC):
        for room in _listed(part):
            name = room.get("name")
            setting = Setting(
                room.get("id") or room["name"], "channel", metadata={"name": name} if name else {}
            )
            if part.path.name != PUBLIC or any(map(room.get, ["is_private", "is_im", "is_mpim"])):
                people = tuple(id for id in room.get("members") or () if id not in bots)
                setting = replace(setting, kind="chat", people=people)
            for folder in filter(None, [name, room.get("id")]):
                yield part.path.parent / normalize("NFC", folder), setting


def _day(
    part: ArchiveMember, room: Setting | None, names: dict[str, str], bots: set[str]
) -> Iterator[Entry]:
    if room is None:
        yield Skipped(str(part.path), "No list names its folder, so who may read it is unknown.")
        return
    try:
        for number, message in enumerate(_listed(part), 1):
            place = f"{part.path}, item {number}"
            try:
                yield from _entries(place, message, room, names, bots)
            except MISSHAPEN:
                yield Skipped(place, "It is not shaped like a Slack message.")
    except Invalid as error:
        yield Skipped(f"the rest of {part.path}", error.message)


def _entries(
    place: str, message: dict[str, Any], room: Setting, names: dict[str, str], bots: set[str]
) -> Iterator[Entry]:
    if message.get("subtype") not in SPEECH:
        yield Note("Notices, such as who joined a channel, were left out.")
        return
    if comment := message.get("comment"):
        message = message | {"user": comment["user"], "text": comment["comment"], "files": ()}
    user = message.get("user")
    # People from another organisation are in no list, but their messages name them.
    if user not in names and message.get("user_profile") and not message.get("bot_id"):
        yield (guest := _profile({"id": message["user"], "profile": message["user_profile"]}))
        names[guest.person] = guest.display_name
    # What a person posts through an app has a `bot_id` too.
    is_app = message.get("subtype") == "bot_message" or (
        message.get("bot_id") and user not in names
    )
    is_bot = user in bots or bool(is_app)
    if not (text := readable(message, names, is_bot=is_bot)).strip():
        yield Note("Messages with no words and no file name were left out.")
        return
    reactions = message.get("reactions") or ()
    fields = {
        "id": message["ts"],
        "at": message["ts"],
        "role": "assistant" if is_bot else "user",
        "person": None if is_bot else message["user"],
        "text": text,
        "reactions": {r["name"]: r.get("count") or len(r.get("users", ())) for r in reactions},
    }
    if (root := message.get("thread_ts")) not in (None, message["ts"]):
        room = replace(room, id=f"{room.id}:{root}", thread_of=(room.id, root), metadata={})
    yield ImportedMessage(place, fields, room)
