"""A run's folder. The newest run stands at `seed-N`, and the one that it displaces is kept beside it, whole."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reinflect.core.files import remove_abandoned
from reinflect.experiments import results
from reinflect.experiments.names import safe_part
from reinflect.experiments.results import RESULT, Result

log = logging.getLogger(__name__)
TRACEBACK = "error.log"


def checkpoint_in(folder: Path, fingerprint: str) -> Path:
    return folder / f"checkpoint-{fingerprint}.safetensors"


def finished(folder: Path, fingerprint: str) -> Result | None:
    """The stored result, if the run is whole and has this fingerprint."""
    if not all((folder / name).is_file() for name in (results.PREDICTIONS, results.MODEL)):
        return None
    stored = _stored(folder)
    return stored if stored and stored["fingerprint"] == fingerprint else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a run's folder against other sweeps. The lock dies with its process."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f".{folder.name}.lock"))  # beside the folder, which may move
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another sweep to finish this run.")
        lock.acquire()
    try:
        folder.mkdir(exist_ok=True)
        yield
    finally:
        lock.release()


@contextmanager
def storing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder for a run's files. They move to `folder` once all are written."""
    unfinished = _unfinished(folder)
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        yield unfinished
        _move_in(unfinished, folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def bring_back(folder: Path, fingerprint: str) -> None:
    """Return a displaced run of this fingerprint to its place, so that it is not trained again."""
    for kept in folder.parent.glob(f"{folder.name}.old-*-{fingerprint[:8]}"):
        stored = _stored(kept)
        if stored and stored["fingerprint"] == fingerprint and not finished(folder, fingerprint):
            _move_in(kept, folder)


def tidy(folder: Path, fingerprint: str) -> None:
    """Delete what a finished run needs no more. The checkpoints of other, interrupted runs stay."""
    shutil.rmtree(_unfinished(folder), ignore_errors=True)
    for leftover in [*folder.glob(f"checkpoint-{fingerprint}*"), folder / TRACEBACK]:
        leftover.unlink(missing_ok=True)
    remove_abandoned(folder)


def _unfinished(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}{results.UNFINISHED}")


def _stored(folder: Path) -> Result | None:
    try:
        return results.read_result(folder / RESULT)
    except (FileNotFoundError, results.DamagedResultError):
        return None


def _move_in(source: Path, folder: Path) -> None:
    """The result moves last, so that no result ever describes other files than its own."""
    if (folder / RESULT).exists():
        _make_room(folder, results.read_result(source / RESULT))
    for path in sorted(source.iterdir(), key=lambda path: path.name == RESULT):
        path.replace(folder / path.name)
    source.rmdir()


def _make_room(folder: Path, new: Result) -> None:
    old = _stored(folder)
    if old and old["fingerprint"] == new["fingerprint"]:  # the same run, done again
        (folder / RESULT).unlink()
        return
    kept = _name_to_keep(folder, old, new)
    of_other_runs = [*folder.glob("checkpoint-*"), *folder.glob(TRACEBACK)]
    folder.rename(kept)
    folder.mkdir()
    for path in of_other_runs:
        (kept / path.name).rename(path)
    if not old:
        (kept / RESULT).rename(kept / f"damaged-{RESULT}")  # or it would stop every leaderboard
    log.info(f"The earlier run is kept as {kept.name}.")


def _name_to_keep(folder: Path, old: Result | None, new: Result) -> Path:
    """A free name that says how the old run differs, such as `seed-1.old-settings-5c1f09ab`."""
    why, mark = "damaged", "result"
    if old:
        why = "-".join(results.differences(old, new)) or "scoring"
        mark = safe_part(old["fingerprint"][:8])
    kept = folder.with_name(f"{folder.name}.old-{why}-{mark}")
    number = 1
    while kept.exists():
        number += 1
        kept = folder.with_name(f"{folder.name}.old-{why}-{number}-{mark}")
    return kept
