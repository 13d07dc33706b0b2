"""Files of public repositories, pinned by commit and SHA-256, from the mirror or through the cache."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled, cache_dir, replacing

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT = 30  # seconds of silence after which a download is given up
RETRIES = 8  # after an answer such as 429, each once the wait that the server asks for has passed
BACKOFF = 0.5  # seconds, doubled at each retry, where it asks for none
_BUSY = (429, 500, 502, 503, 504)

log = logging.getLogger(__name__)


class Remote(NamedTuple):
    """A file of a GitHub repository. An empty commit or hash is looked up in `tasks/pins`."""

    repository: str  # owner/name
    path: str
    commit: str = ""
    sha256: str = ""

    def pinned(self) -> "Remote":
        """With its commit, and with its hash if one is known."""
        commit, hashes = pins(self.repository)
        if self.commit not in ("", commit):
            return self
        if not commit:
            raise ReinflectError(f"The source {self.repository} needs a commit: write {self.repository}@COMMIT.")
        return self._replace(commit=commit, sha256=self.sha256 or hashes.get(self.path, ""))

    def __str__(self) -> str:
        return f"{self.repository}/{self.pinned().commit}/{self.path}"


File = Path | Remote


@cache
def pins(repository: str) -> tuple[str, dict[str, str]]:
    """The commit that the catalogue uses for a repository, and each path's hash; empty if it has none."""
    file = bundled("tasks") / "pins" / f"{repository.replace('/', '--')}.txt"
    if not file.is_file():
        return "", {}
    commit, *lines = file.read_text(encoding="utf-8").splitlines()
    return commit, {path: digest for digest, path in (line.split("  ") for line in lines)}


def mirror() -> str:
    """The folder or URL that stands in for GitHub, or an empty string."""
    return os.environ.get("REINFLECT_MIRROR", "")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch(remote: Remote) -> Path:
    """A local copy of the file, checked against its hash. A hash that is not pinned is recorded on first download."""
    remote = remote.pinned()
    base = mirror() or GITHUB
    if not base.startswith(("http://", "https://")):
        return _from_folder(remote, Path(base).expanduser())
    path = cache_dir() / "sources" / str(remote)
    record = cache_dir() / "hashes" / str(remote)

    def expected() -> str:
        return remote.sha256 or (record.read_text(encoding="utf-8") if record.is_file() else "")

    with one_at_a_time(path):
        if not (path.is_file() and sha256(path) == expected()):
            advice = f" That hash is from the first download; delete {record} to accept this one."
            _download(f"{base.rstrip('/')}/{quote(str(remote))}", path, expected(), "" if remote.sha256 else advice)
            if not expected():
                with replacing(record) as partial:
                    partial.write_text(sha256(path), encoding="utf-8")
    return path


@contextmanager
def one_at_a_time(path: Path) -> Iterator[None]:
    """Wait while another worker is fetching `path`. Nobody fetches into a read-only folder, so that needs no lock."""
    from filelock import FileLock

    lock = path.with_name(f".{path.name}.lock")
    try:
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(FileLock(lock))
            yield
    finally:
        with suppress(OSError):
            lock.unlink()


def _from_folder(remote: Remote, folder: Path) -> Path:
    path = folder / str(remote)
    if not folder.is_dir():
        raise ReinflectError(f"REINFLECT_MIRROR is {folder}, which is neither a folder nor an http(s) URL.")
    if not path.is_file():
        raise ReinflectError(f"The mirror has no file {path}. Add it, or unset REINFLECT_MIRROR to download it.")
    _check(path, remote.sha256, str(path))
    return path


def _check(path: Path, expected: str, origin: str, advice: str = "") -> None:
    if expected and (found := sha256(path)) != expected:
        raise ReinflectError(f"{origin} is not the pinned file: its SHA-256 is {found}, not {expected}.{advice}")


def _download(url: str, path: Path, expected: str, advice: str) -> None:
    import requests
    from requests.adapters import HTTPAdapter, Retry

    class AnnouncedRetry(Retry):
        def sleep(self, response: "BaseHTTPResponse | None" = None) -> None:
            if response is not None:
                seconds = self.get_retry_after(response) or self.get_backoff_time()
                log.info("The server answered %d. Trying again in %.0f s.", response.status, seconds)
            super().sleep(response)

    retry = AnnouncedRetry(
        RETRIES, connect=1, read=1, status_forcelist=_BUSY, backoff_factor=BACKOFF, raise_on_status=False
    )
    try:
        with replacing(path) as partial, partial.open("wb") as file, requests.Session() as session:
            log.info("Downloading %s", url)
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            with session.get(url, stream=True, timeout=TIMEOUT) as response:
                response.raise_for_status()
                file.writelines(response.iter_content(1 << 16))
            file.close()
            _check(partial, expected, url, advice)
    except requests.RequestException as error:
        if error.response is not None:
            reason = f"the server answered {error.response.status_code} {error.response.reason}"
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            reason = "the connection was cut"
        else:
            reason = "the server cannot be reached or stopped answering"
        raise ReinflectError(
            f"Could not download {url}: {reason}. Try again, or set REINFLECT_MIRROR to a copy of the data."
        ) from error
    except OSError as error:
        raise ReinflectError(
            f"Cannot write to the cache {cache_dir()}: {error.strerror}. Set REINFLECT_CACHE to a folder with room "
            "that you can write to."
        ) from error
