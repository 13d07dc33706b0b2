import io
import logging
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import submitit  # noqa: F401 (imported later, it would close every log handler, and through absl the captured stderr)
from hypothesis import settings

from reinflect.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

MIRROR = os.environ.pop("REINFLECT_MIRROR", "")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the tests out of the user's cache. REINFLECT_TEST_CACHE names one to keep compiled programs between runs."""
    os.environ["REINFLECT_CACHE"] = os.environ.get("REINFLECT_TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def mirror(monkeypatch):
    """The folder of public data, also set as REINFLECT_MIRROR. Mark the test `mirror`."""
    if not MIRROR or not Path(MIRROR).is_dir():
        pytest.skip("REINFLECT_MIRROR names no folder")
    monkeypatch.setenv("REINFLECT_MIRROR", str(Path(MIRROR).resolve()))
    return Path(MIRROR).resolve()


@pytest.fixture
def unprivileged():
    """What to put before a command so that file permissions bind it, even as root."""
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)


@pytest.fixture
def ulimit():
    """What to put before a command to limit it: `-f` blocks of 512 bytes a file, `-v` KiB of address space."""
    return lambda limit: ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh"]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process: `cli("evaluate", gold, guesses)` gives status, out and err."""
    log = logging.getLogger("reinflect")

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8"))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        log.handlers, log.propagate = [], True
        return Finished(stopped.value.code or 0, *capsys.readouterr())

    return run
