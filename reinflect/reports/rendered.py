"""Writing a leaderboard's folder. Its checksums travel with it, so a copy or a clone can be rendered again."""

import hashlib
import logging
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from reinflect.core.files import atomic, check_replaceable, replacing

log = logging.getLogger(__name__)

CHECKSUMS = ".sha256sums"
_WITHOUT_CHECKSUMS = b"# Leaderboard\n\nAccuracies are percentages, on the test set and the standard track"
"""How `leaderboard.md` begins in a folder that version 0.2 rendered."""
_OLD_FILES = [f"leaderboard{ending}" for ending in (".md", "-languages.md", ".csv", ".tex", ".html", ".svg")]


def write_folder(folder: Path, files: Mapping[str, bytes], force: bool) -> None:
    """Write all of the files or none, and delete those of the last rendering that are unchanged and no longer made."""
    ours = _unchanged(folder)
    unproven = [] if force else _of_version_0_2(folder)
    for name in files:
        check_replaceable(folder / name, force or name in ours or name in unproven)
    if unproven:
        _keep(folder, unproven)
    for name, content in files.items():
        with atomic(folder / name, force or name in ours) as partial:
            partial.write_bytes(content)
    for name in ours - files.keys():
        (folder / name).unlink()
    with replacing(folder / CHECKSUMS) as partial:
        partial.write_bytes("".join(f"{_line(name, content)}\n" for name, content in files.items()).encode())


def _line(name: str, content: bytes) -> str:
    """As `sha256sum` prints it."""
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def _unchanged(folder: Path) -> set[str]:
    if not (folder / CHECKSUMS).is_file():
        return set()
    listed = (folder / CHECKSUMS).read_text(encoding="utf-8", errors="replace").splitlines()
    present = (path for path in folder.glob("leaderboard*") if path.is_file())
    return {path.name for path in present if _line(path.name, path.read_bytes()) in listed}


def _of_version_0_2(folder: Path) -> list[str]:
    """The files of a rendering without checksums. We wrote them, but cannot tell whether anyone changed them."""
    summary = folder / _OLD_FILES[0]
    if (folder / CHECKSUMS).exists() or not summary.is_file():
        return []
    if not summary.read_bytes().replace(b"\r\n", b"\n").startswith(_WITHOUT_CHECKSUMS):
        return []
    return [name for name in _OLD_FILES if (folder / name).is_file()]


def _keep(folder: Path, names: list[str]) -> None:
    candidates = (folder / ("previous" if number == 1 else f"previous-{number}") for number in count(1))
    kept = next(path for path in candidates if not path.exists())
    kept.mkdir()
    for name in names:
        (folder / name).rename(kept / name)
    log.info(f"Moved the earlier tables to {kept}, in case they were edited.")
