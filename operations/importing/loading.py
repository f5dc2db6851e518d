"""The second pass: store the staged messages, a session at a time, through the API's services."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, groupby

from django.db import transaction
from tqdm import tqdm

from conversations import services
from conversations.api.person_serializers import time_zones
from conversations.models import Message, Session
from core.errors import Clash, Invalid, Refusal
from core.jobs import Priority
from core.models import Workspace
from core.text import storable
from operations.importing.entries import Profile, Setting
from operations.importing.options import Options
from operations.importing.report import Report
from operations.importing.rosters import Roster, roster_for
from operations.importing.stage import Row, Stage

BATCH_ROWS = 500
BATCH_CHARACTERS = 2**20
ASSUMED = {
    "chat": "Sessions of several people became chats among them. Whoever first speaks after the "
    "opening round reads nothing earlier. To keep each person's messages private, use --kind "
    "partner.",
    "partner": "Sessions of several people whose rows have `shared` became partner sessions, in "
    "which a message that is not shared is private. See --kind.",
}


@dataclass
class Loader:
    workspace: Workspace
    stage: Stage
    options: Options
    report: Report
    bar: tqdm
    profiles: dict[str, Profile]

    def load(self) -> None:
        for family in self.stage.families():
            with self._trial():
                for setting in family:
                    self._session(setting)
        with self._trial():
            self._store(None, self.stage.rows(None))

    def _trial(self) -> AbstractContextManager[None]:
        """A dry run does the real work, and undoes it often so as to hold no lock for long."""
        return undone() if self.options.dry_run else nullcontext()

    def _session(self, setting: Setting) -> None:
        rows = self.stage.rows(setting.id)
        if (first := next(rows, None)) is None:
            return
        rows = chain([first], rows)
        speakers = self.stage.speakers(setting.id) or list(filter(None, [self.options.person]))
        if session := self.workspace.sessions.filter(external_id=setting.id).first():
            self._introduce(speakers)
            self._store(setting.id, rows, refusal=_mismatch(session, setting, speakers))
            return
        roster = self._roster(setting, speakers)
        changes = roster.kind != Session.Kind.CHANNEL and not set(speakers) <= set(roster.people)
        # A later run never changes who is in a session, so this one must not stop half way.
        with transaction.atomic() if changes else nullcontext():
            try:
                session = self._create(setting, roster, speakers)
            except Refusal as refusal:
                self._skip(rows, refusal)
                return
            if changes:
                self._store_as_people_come(session, rows, roster)
            else:
                self._store(setting.id, rows)

    def _roster(self, setting: Setting, speakers: list[str]) -> Roster:
        turns = ((row.message.role, row.message.person) for row in self.stage.rows(setting.id))
        marks_shared = len(speakers) > 1 and self.stage.marks_shared(setting.id)
        roster = roster_for(
            setting, speakers, turns, kind=self.options.kind, marks_shared=marks_shared
        )
        if len(speakers) > 1 and not (setting.kind or setting.people or self.options.kind):
            self.report.note(ASSUMED[roster.kind])
        return roster

    def _create(self, setting: Setting, roster: Roster, speakers: list[str]) -> Session:
        if roster.kind != Session.Kind.CHANNEL and not roster.people:
            raise Invalid("person", "Name them in the file, or with --person.")
        root = self._root(setting, roster, speakers)
        self._introduce([*roster.people, *speakers])
        session, created = services.create_session(
            workspace=self.workspace,
            id=setting.id,
            kind=roster.kind,
            people=roster.people,
            branched_from=root,
            metadata=setting.metadata,
        )
        self.report.added["session"] += created
        return session

    def _introduce(self, ids: Iterable[str]) -> None:
        """Names come before messages, which are read with them. A profile set here is kept."""
        for profile in filter(None, (self.profiles.pop(id, None) for id in ids)):
            if not self.workspace.people.filter(external_id=profile.person).exists():
                zone = profile.time_zone if str(profile.time_zone) in time_zones() else "UTC"
                name = storable(str(profile.display_name))[:255]
                services.update_person(
                    workspace=self.workspace, id=profile.person, display_name=name, time_zone=zone
                )

    def _root(self, setting: Setting, roster: Roster, speakers: list[str]) -> Message | None:
        """A thread takes its root's audience. If that is not its own, it stands alone."""
        if setting.thread_of is None:
            return None
        session, id = setting.thread_of
        roots = self.workspace.messages.filter(session__external_id=session, external_id=id)
        root = roots.filter(session__kind=roster.kind).select_related("audience", "session").first()
        if root is None or roster.kind == Session.Kind.CHANNEL:
            return root
        return root if set(root.audience.names) == set(roster.people) >= set(speakers) else None

    def _store_as_people_come(self, session: Session, rows: Iterable[Row], roster: Roster) -> None:
        present = {None, *roster.people}
        for newcomer, run in groupby(rows, lambda row: _unless_in(present, row.message.person)):
            if newcomer is None or session.kind == Session.Kind.REFLECTION:
                self._store(session.external_id, run)
                continue
            services.add_person(session=session, id=newcomer)
            self._store(session.external_id, run)
            if roster.others_stay:
                present.add(newcomer)
            else:
                person = self.workspace.people.get(external_id=newcomer)
                services.remove_person(session=session, person=person)

    def _store(
        self, session: str | None, rows: Iterable[Row], refusal: Refusal | None = None
    ) -> None:
        for batch in _batches(rows):
            self._store_batch(session, batch, refusal)

    def _store_batch(self, session: str | None, rows: list[Row], refusal: Refusal | None) -> None:
        try:
            with transaction.atomic():
                stored = services.store_messages(
                    workspace=self.workspace,
                    session=session,
                    messages=[row.message for row in rows],
                    priority=Priority.BULK,
                )
                if refusal and stored.created:
                    raise Clash(refusal.field, refusal.message)
        except Refusal as error:
            if len(rows) == 1:
                self._skip(rows, error)
            else:
                self._store_batch(session, rows[: len(rows) // 2], refusal)
                self._store_batch(session, rows[len(rows) // 2 :], refusal)
        else:
            self.report.added["message"] += len(stored.created)
            self.report.known += len(rows) - len(stored.created)
            self.bar.update(len(rows))

    def _skip(self, rows: Iterable[Row], refusal: Refusal) -> None:
        field = (refusal.field or "").rpartition(".")[2]
        for row in rows:
            self.report.skip(row.place, f"{field}: {refusal.message}")
            self.bar.update()


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _mismatch(session: Session, setting: Setting, speakers: list[str]) -> Refusal | None:
    """A session with the same id may be another one, whose people must not read these rows."""
    members = set(session.people.values_list("external_id", flat=True))
    is_channel = session.kind == Session.Kind.CHANNEL
    if setting.kind not in (None, session.kind) or (setting.people and is_channel):
        how = f"as a {session.kind} session"
    elif setting.people and not members <= set(setting.people):
        how = "with other people in it"
    elif not (setting.people or is_channel) and (outsiders := set(speakers) - members):
        how = f"and {min(outsiders)!r} is not in it"
    else:
        return None
    return Clash("session", f"{setting.id!r} is already here, {how}.")


def _unless_in(present: set[str | None], person: str | None) -> str | None:
    return None if person in present else person


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(row.message.text)
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
