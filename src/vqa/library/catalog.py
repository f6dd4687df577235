"""What is known of one indexed folder, in SQLite: a killed run loses nothing, and readers need not wait."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from vqa.errors import InputError
from vqa.library.recording import Recorded
from vqa.library.results import Gap
from vqa.results import Span
from vqa.runtime.files import replacing, sole_writer
from vqa.runtime.folders import cache_dir

VERSION = 1
_BUSY_SECONDS = 60
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB);
    CREATE TABLE files (path BLOB PRIMARY KEY, record TEXT);
    CREATE TABLE sketches (name TEXT PRIMARY KEY, content BLOB);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


@dataclass(frozen=True)
class Marks:
    """What changes when a file does."""

    size: int
    modified: int
    touched: int

    @classmethod
    def of(cls, path: Path) -> Marks:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class Record:
    """One file as it was when read. With an `error` it has nothing else."""

    marks: Marks
    error: str = ""
    fingerprint: str = ""
    model: str = ""
    duration: float = 0.0
    recorded: Recorded | None = None
    damage: tuple[Span, ...] = ()

    @property
    def sketch_name(self) -> str:
        return self.model + self.fingerprint

    def gaps(self, video: Path) -> list[Gap]:
        if self.error:
            return [Gap(video, self.error)]
        return [Gap(video, "the picture is lost or broken", span) for span in self.damage]


_RECORD = TypeAdapter(Record)


class Catalog:
    """Files are named relative to `root`. Copies of one video share a sketch."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.name = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:24]
        self._path = _home() / f"{self.name}.sqlite"

    def exists(self) -> bool:
        return os.path.isfile(self._path)  # noqa: PTH113, as Path's raises where the cache cannot be read

    def locked(self) -> AbstractContextManager[None]:
        busy = f"{self.root} is being indexed by another run; wait for it, or stop it"
        return sole_writer(self._path.with_suffix(".lock"), busy, "VQA_CACHE_DIR moves it")

    def create(self) -> None:
        if not self.exists():
            with replacing(self._path) as scratch, closing(sqlite3.connect(scratch)) as database, database:
                database.executescript(_SCHEMA)
                database.execute("INSERT INTO settings VALUES ('root', ?)", [os.fsencode(self.root)])

    def delete(self) -> None:
        for suffix in (".sqlite", ".sqlite-journal"):
            self._path.with_suffix(suffix).unlink(missing_ok=True)

    @property
    def name_pattern(self) -> str | None:
        return _setting(self._path, "name pattern")

    def remember_name_pattern(self, pattern: str) -> None:
        with _opened(self._path) as database:
            database.execute("REPLACE INTO settings VALUES ('name pattern', ?)", [os.fsencode(pattern)])

    def records(self) -> dict[Path, Record]:
        if not self.exists():
            return {}
        with _opened(self._path) as database:
            rows = database.execute("SELECT path, record FROM files").fetchall()
        return {Path(os.fsdecode(path)): _RECORD.validate_json(record) for path, record in rows}

    def sketches(self, records: list[Record]) -> Iterator[bytes | None]:
        """Yield each in turn, holding no lock in between."""
        with _opened(self._path) as database:
            for record in records:
                rows = database.execute("SELECT content FROM sketches WHERE name = ?", [record.sketch_name])
                yield next((content for (content,) in rows.fetchall()), None)

    def put(self, records: dict[Path, Record], sketches: dict[str, bytes] | None = None) -> None:
        rows = [(os.fsencode(path), _RECORD.dump_json(record).decode()) for path, record in records.items()]
        with _opened(self._path) as database:
            database.executemany("REPLACE INTO files VALUES (?, ?)", rows)
            database.executemany("REPLACE INTO sketches VALUES (?, ?)", (sketches or {}).items())

    def remove(self, paths: list[Path]) -> None:
        with _opened(self._path) as database:
            database.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in paths])

    def prune(self) -> None:
        """Remove each sketch that no file needs any more."""
        with _opened(self._path) as database:
            database.execute(
                "DELETE FROM sketches WHERE name NOT IN "
                "(SELECT json_extract(record, '$.model') || json_extract(record, '$.fingerprint') FROM files)"
            )


def indexed_folders() -> list[Path]:
    """Return every folder that has a catalog which this version can read."""
    roots = []
    for path in _home().glob("[!.]*.sqlite"):
        try:
            roots.append(Path(_setting(path, "root") or ""))
        except InputError:
            continue
    return sorted(roots)


def _home() -> Path:
    return cache_dir().absolute() / "libraries"


def _setting(path: Path, name: str) -> str | None:
    with _opened(path) as database:
        row = database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return os.fsdecode(row[0]) if row else None


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield one transaction."""
    try:
        with (
            closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=_BUSY_SECONDS, uri=True)) as database,
            database,
        ):
            if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise InputError(f"the index {path} was written by a newer motion-vqa; upgrade to use it")
            yield database
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"cannot use the index {path}: {error}; if it is damaged, delete it and run `vqa index` again"
        ) from error
