"""Where files live, and how they are written."""

import errno
import hashlib
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from reinflect.core.errors import ReinflectError

_PARTIAL, _LOCK = ".partial", ".reinflect-lock"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_WAITS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)  # seconds between tries to replace a file that is open
_unfinished: set[Path] = set()  # the temporary files of this process, which need none of their own


def cache_dir() -> Path:
    """The user's cache folder, which may not exist yet."""
    return Path(os.environ.get("REINFLECT_CACHE") or user_cache_path("reinflect"))


def bundled(folder: str) -> Path:
    """A top-level folder of the project that ships in the wheel: `tasks` or `leaderboards`."""
    package = Path(__file__).parents[1]
    installed = package / "_bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def is_special(path: Path) -> bool:
    """Whether this is something like /dev/null or a pipe, which is written to and must not be replaced."""
    return path.exists() and not path.is_file()


def check_replaceable(path: str | Path, force: bool = False) -> None:
    """The one rule for replacing a file: what we wrote and nobody changed may go, and anything else needs `force`."""
    path = Path(path)
    if force or path in _unfinished or not path.is_file() or not path.stat().st_size:
        return
    with suppress(OSError):
        if _record_of(path).read_bytes() == _digest(path):
            return
    raise ReinflectError(
        f"{path} exists, and reinflect did not write it or it has changed since. "
        "Choose another name, or replace it with --force."
    )


def _record_of(path: Path) -> Path:
    """The file that holds the digest of what we last wrote at a path. Losing it only makes us more careful."""
    return cache_dir() / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@contextmanager
def atomic(path: str | Path, force: bool = False) -> Iterator[Path]:
    """Yield a temporary path to write a user's file to. It replaces `path` at the end, if the rule allows."""
    path = Path(path)
    check_replaceable(path, force)
    with replacing(path) as partial:
        yield partial
        if partial == path:  # a pipe, or the temporary file of an outer block
            return
        check_replaceable(path, force)  # again, since the user may have saved it during a long training
        digest = _digest(partial)
    with suppress(OSError):
        _record_of(path).parent.mkdir(parents=True, exist_ok=True)
        _record_of(path).write_bytes(digest)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """As `atomic`, for our own stores, such as the cache and checkpoints: whatever is at `path` is replaced."""
    path = Path(path)
    if path.is_dir():
        raise ReinflectError(f"{path} is a folder; give the name of a file.")
    if is_special(path) or path in _unfinished:
        yield path
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(target.parent)
    stem = f".{secrets.token_hex(6)}"
    partial, lock = (target.with_name(stem + ending) for ending in (_PARTIAL + target.suffix, _LOCK))
    try:
        with _holding(lock):
            _unfinished.add(partial)
            yield partial
            if target.exists():
                partial.chmod(target.stat().st_mode)
            _move(partial, target)
    except OSError as error:
        if error.filename in (str(partial), str(lock)) or (error.errno in _NO_ROOM and not error.filename):
            error.filename = str(path)
        raise
    finally:
        _unfinished.discard(partial)


def _move(partial: Path, target: Path) -> None:
    """Windows cannot replace a file while another worker, a virus scanner or a spreadsheet has it open."""
    for wait in _WAITS:
        with suppress(PermissionError):
            partial.replace(target)
            return
        with suppress(OSError):
            if _digest(partial) == _digest(target):  # another worker made the same file, and is using it
                return
        time.sleep(wait)
    raise PermissionError(errno.EACCES, "Cannot be replaced. If a program has it open, close it there", str(partial))


def remove_abandoned(folder: Path) -> None:
    """Delete what killed writers left in a folder. A live one holds its lock, which dies with its process."""
    for lock in folder.glob(f".{'[0-9a-f]' * 12}{_LOCK}"):
        with suppress(OSError), _holding(lock, wait=False):
            pass


@contextmanager
def _holding(lock: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock of a temporary file, and then delete both."""
    from filelock import FileLock

    held = FileLock(lock).acquire(blocking=wait)
    try:
        with held:
            try:
                yield
            finally:
                for partial in lock.parent.glob(f"{lock.stem}{_PARTIAL}*"):
                    partial.unlink()
    finally:
        with suppress(OSError):  # gone already, or on Windows open in another process
            lock.unlink()


def write_text(path: str | Path, text: str, force: bool = False) -> None:
    """Write UTF-8 atomically, with the line ends that `text` has. A file name's undecoded bytes become escapes."""
    with atomic(path, force) as partial:
        partial.write_bytes(text.encode(errors="backslashreplace"))


def refuse_overwrite(output: str | Path, inputs: Iterable[str | Path | None]) -> None:
    """Raise if `output` is one of `inputs`, under any name."""
    for source in inputs:
        if source and Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
            raise ReinflectError(f"The output {output} would replace the input {source}; choose another name.")
