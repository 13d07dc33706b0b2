"""Where files live, and how they are written."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from reinflect.errors import ReinflectError


def cache_dir() -> Path:
    """The user's cache folder, which may not exist yet."""
    return Path(os.environ.get("REINFLECT_CACHE") or user_cache_path("reinflect"))


def bundled(folder: str) -> Path:
    """A top-level folder of the project that ships in the wheel: `tasks` or `leaderboards`."""
    package = Path(__file__).parent
    installed = package / "_bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` only if the block finishes."""
    path = Path(path)
    if path.is_dir():
        raise ReinflectError(f"{path} is a folder; give the name of a file.")
    if path.exists() and not path.is_file():  # /dev/null or a pipe, which must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial{path.suffix}")
    try:
        yield partial
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 atomically, with the line ends that `text` has."""
    with atomic(path) as partial:
        partial.write_bytes(text.encode())


def refuse_overwrite(output: str | Path, inputs: Iterable[str | Path | None]) -> None:
    """Raise if `output` is one of `inputs`, under any name."""
    for source in inputs:
        if source and Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
            raise ReinflectError(f"The output {output} would replace the input {source}; choose another name.")
