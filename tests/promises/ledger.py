"""What each person may know, worked out from the docs' rules and none of the product's code.

Every fact holds a marker: a rare word that nothing else has. So an answer gives a fact away
exactly when it holds that word.
"""

from dataclasses import dataclass, field

EVERYONE = None


@dataclass
class Room:
    kind: str
    people: set | None
    parent: str | None = None
    root: "Words | None" = None


@dataclass(eq=False)
class Words:
    """One place where a marker was put: a message, or a memo that was written, edited or shared."""

    marker: str
    person: str
    audience: set | None
    role: str = "user"
    session: str | None = None
    message: str | None = None
    text: str = ""
    memo: str | None = None
    withheld: bool = False
    #: The memo that has gone on without it.
    corrected_in: str | None = None
    merged: bool = False

    @property
    def path(self):
        return f"/sessions/{self.session}/messages/{self.message}/"

    @property
    def is_original(self):
        """An echo or a sharing only passes on what an original said."""
        return self.role in ("user", "written")

    def reaches(self, reader):
        return self.audience is EVERYONE or reader in self.audience


@dataclass(frozen=True)
class StoredMemo:
    """Which messages make which memo is for capture and evolution to say, so this is read back."""

    id: str
    text: str
    person: str | None
    audience: set | None
    status: str
    sources: list

    def reaches(self, reader):
        return self.audience is EVERYONE or reader in self.audience


@dataclass
class Ledger:
    rooms: dict = field(default_factory=dict)
    words: list = field(default_factory=list)
    memos: dict = field(default_factory=dict)

    def messages(self, role=None):
        return [w for w in self.words if w.message and role in (None, w.role)]

    def behind(self, memo):
        return [w for w in self.words if w.memo == memo.id or w.message in memo.sources]

    def drop(self, gone):
        self.words = [words for words in self.words if not gone(words)]

    def leave(self, session, person):
        self.rooms[session].people.discard(person)
        for id, room in self.rooms.items():
            if room.parent == session:
                self.leave(id, person)

    def kept(self):
        """What may be anywhere in the database."""
        return {w.marker for w in self.words if w.role != "shared" and w.audience != set()}

    def visible(self, reader):
        """What a transcript or an export may show them."""
        said = {words.marker for words in self.messages() if words.reaches(reader)}
        return said | self.recallable(reader)

    def recallable(self, reader):
        """What a memo, a search, a summary or a prompt may."""
        return {words.marker for words in self._standing_for(reader)}

    def current(self, reader):
        """What those may show with no mark."""
        standing = self._standing_for(reader)
        return {words.marker for words in standing if not self.is_outdated(words, reader)}

    def is_outdated(self, words, reader):
        return any(
            memo.id == words.corrected_in
            or (
                memo.status != "active" and (words.memo == memo.id or words.message in memo.sources)
            )
            for memo in self.memos.values()
            if memo.reaches(reader)
        )

    def _standing_for(self, reader):
        originals = [words for words in self.words if words.is_original and not words.withheld]
        markers = {words.marker for words in originals}
        shared = [w for w in self.words if w.role == "shared" and w.marker in markers]
        return [words for words in (*originals, *shared) if words.reaches(reader)]
