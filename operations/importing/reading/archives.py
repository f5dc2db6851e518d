"""Open a file, a folder or an archive as parts that can be read more than once."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from core.errors import Invalid, TooLarge
from core.language.folding import normalize

DATA = {".json", ".jsonl", ".ndjson", ".csv", ".tsv"}
DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError)
UTF8_FLAG = 0x800


@dataclass(frozen=True)
class ArchiveMember:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]


class Metered(io.RawIOBase):
    """Tells `on_read` how far the stream has been read."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, on_read: Callable[[int], object]) -> None:
        self.stream, self.on_read, self.position = stream, on_read, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        self.on_read(self.position)
        return len(data)

    def close(self) -> None:
        self.stream.close()
        super().close()


@contextmanager
def opened(
    path: Path, max_unpacked_mb: int, note: Callable[[str], None]
) -> Iterator[list[ArchiveMember]]:
    """Nothing is unpacked to disk, so a member's name cannot lead anywhere."""
    unread = ""
    try:
        if path.is_dir():
            files = (file for file in sorted(path.rglob("*")) if file.is_file())
            parts = [_plain(file, file.relative_to(path).as_posix()) for file in files]
            unread = _inner_archive(str(part.path) for part in parts)
            yield [part for part in parts if _holds_data(part.path)]
        elif (magic := _magic(path)).startswith((b"PK\3\4", b"PK\5\6")):
            with zipfile.ZipFile(path) as archive:
                unread = _inner_archive(archive.namelist())
                yield _members(archive, max_unpacked_mb)
        elif magic.startswith(b"\x1f\x8b"):
            yield [_gunzipped(path, max_unpacked_mb)]
        else:
            yield [_plain(path, path.name)]
        if unread:
            note(unread)
    except Invalid as error:
        raise Invalid(error.field, f"{error.message} {unread}".strip()) from None
    except UnicodeError as error:
        raise Invalid(None, f"{path} is damaged, or in another encoding: {error}.") from None
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise Invalid(None, f"Cannot read {path}: {cause}.") from None


def _inner_archive(names: Iterable[str]) -> str:
    inner = [n for n in names if n.lower().endswith((".zip", ".gz")) and "/._" not in f"/{n}"]
    listed = ", ".join(repr(name[:200]) for name in inner[:5])
    return listed and f"An archive inside it was not read. Take it out and import it: {listed}."


def _magic(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise Invalid(None, f"{path} is a pipe or a device. Save it to a file first.")
    with path.open("rb") as stream:
        return stream.read(4)


def _plain(file: Path, name: str) -> ArchiveMember:
    return ArchiveMember(_path(name), file.stat().st_size, lambda: file.open("rb"))


def _holds_data(path: PurePosixPath) -> bool:
    return path.suffix.lower() in DATA and not path.name.startswith("._")


def _members(archive: zipfile.ZipFile, limit_mb: int) -> list[ArchiveMember]:
    if "[Content_Types].xml" in archive.namelist():
        raise Invalid(None, "This is a workbook or a document. Save it as CSV first.")
    members = [info for info in archive.infolist() if _holds_data(PurePosixPath(info.filename))]
    # zipfile reads no further than the size that a member declares, but only inflates piece by
    # piece: it would unpack other methods' blocks whole.
    _check_size(limit_mb, sum(info.file_size for info in members))
    if any(
        info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in members
    ):
        raise Invalid(None, "The archive is not compressed with Deflate. Unpack it first.")
    if any(info.flag_bits & 1 for info in members):
        raise Invalid(None, "The archive has a password. Unpack it first.")
    return [ArchiveMember(_member_path(m), m.file_size, partial(archive.open, m)) for m in members]


def _member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """Some archivers write names in UTF-8 without the flag that says so."""
    if not member.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            return _path(member.filename.encode("cp437").decode())
    return _path(member.filename)


def _path(name: str) -> PurePosixPath:
    """macOS stores a name's accents apart from their letters."""
    return PurePosixPath(normalize("NFC", name))


def _gunzipped(path: Path, limit_mb: int) -> ArchiveMember:
    size = 0
    with gzip.open(path) as stream:  # gzip's own record of the size is not to be trusted.
        while block := stream.read(2**20):
            _check_size(limit_mb, size := size + len(block))
    return ArchiveMember(PurePosixPath(path.stem), size, partial(gzip.open, path))  # type: ignore[arg-type]


def _check_size(limit_mb: int, size: int) -> None:
    if size > limit_mb * 2**20:
        raise TooLarge(
            None, f"The archive unpacks to over {limit_mb} MB. To allow it, use --max-unpacked-mb."
        )
