"""Downloads, against a server on loopback."""

import hashlib
import os
import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from reinflect.catalog import sources
from reinflect.catalog.sources import Remote, fetch
from reinflect.core.errors import ReinflectError

BODY = "".join(f"word{number}\tword{number}s\tN;PL\n" for number in range(9000)).encode()
COMMIT = "a" * 40
PINNED = Remote("owner/data", "folder/nouns #1.tsv", COMMIT, hashlib.sha256(BODY).hexdigest())
UNPINNED = PINNED._replace(sha256="")
EXPORT = [sys.executable, "-m", "reinflect", "tasks", "export"]
TASK = f"""
source = "owner/data@{COMMIT}"
files.all = "{PINNED.path}"
sha256."{PINNED.path}" = "{PINNED.sha256}"
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.busy:
            server.busy -= 1
            self.send_response(server.status)
            self.send_header("Retry-After", str(server.wait))
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        if server.fault == "missing":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(server.body)))
        self.end_headers()
        self.wfile.write(server.body[: server.sent] if server.fault else server.body)
        if server.fault == "stall":
            server.halfway.set()
            server.release.wait(60)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.body, server.fault, server.sent = [], BODY, None, len(BODY) // 2
        server.busy, server.status, server.wait = 0, 429, 0
        server.halfway, server.release = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("REINFLECT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.release.set()
        server.shutdown()


def cached():
    return [path for path in Path("cache").rglob("*") if path.is_file() and path.parent.name != "written"]


def test_a_file_is_downloaded_once(server):
    assert fetch(PINNED).read_bytes() == BODY
    assert fetch(PINNED).read_bytes() == BODY
    assert server.requests == [f"/owner/data/{COMMIT}/folder/nouns%20%231.tsv"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again_after_the_wait_that_it_names(server, monkeypatch, caplog, status):
    caplog.set_level("INFO", "reinflect")
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.busy, server.status, server.wait = 3, status, 7
    assert fetch(PINNED).read_bytes() == BODY
    assert (len(server.requests), waits) == (4, [7, 7, 7])
    assert f"answered {status}. Trying again in 7 s." in caplog.text


def test_a_server_that_stays_busy_is_given_up(server, monkeypatch):
    monkeypatch.setattr(sources, "BACKOFF", 0)
    server.busy = 100
    with pytest.raises(ReinflectError, match="answered 429"):
        fetch(PINNED)
    assert (len(server.requests), cached()) == (sources.RETRIES + 1, [])


@pytest.mark.parametrize("remote", [PINNED, UNPINNED], ids=["pinned", "unpinned"])
def test_workers_that_need_one_file_fetch_it_once(server, remote):
    with ThreadPoolExecutor(8) as workers:
        copies = list(workers.map(lambda _: fetch(remote).read_bytes(), range(8)))
    assert (copies, len(server.requests)) == ([BODY] * 8, 1)


def test_github_is_the_source_without_a_mirror(server, monkeypatch):
    monkeypatch.setattr(sources, "GITHUB", os.environ["REINFLECT_MIRROR"] + "github")
    monkeypatch.delenv("REINFLECT_MIRROR")
    assert fetch(PINNED).read_bytes() == BODY
    assert server.requests[0].startswith("/github/owner/data/")


def test_a_wrong_hash_is_refused_and_nothing_is_kept(server):
    server.body = BODY + b"\n"
    with pytest.raises(ReinflectError, match=f"{hashlib.sha256(server.body).hexdigest()}, not {PINNED.sha256}"):
        fetch(PINNED)
    assert cached() == []


@pytest.mark.parametrize("remote", [PINNED, UNPINNED], ids=["pinned", "unpinned"])
@pytest.mark.parametrize(("fault", "reason"), [("cut", "was cut"), ("missing", "404"), ("stall", "stopped answering")])
def test_a_failed_download_leaves_nothing_and_can_be_retried(server, monkeypatch, remote, fault, reason):
    server.fault = fault
    with monkeypatch.context() as patch, pytest.raises(ReinflectError, match=reason):
        patch.setattr(sources, "TIMEOUT", 0.3 if fault == "stall" else 30)
        fetch(remote)
    assert cached() == []
    server.fault = None
    assert fetch(remote).read_bytes() == BODY


@pytest.mark.parametrize("kills", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_kills_during_a_download_leave_nothing_behind(server, cli, kills):
    Path("remote.toml").write_text(TASK)
    server.fault, chance = "stall", random.Random(1)
    for _ in range(kills):
        server.sent = chance.randrange(len(BODY))
        server.halfway.clear()
        with subprocess.Popen([*EXPORT, "remote.toml", "out"]) as process:
            started = server.halfway.wait(60)
            time.sleep(chance.uniform(0, 0.01))
            process.kill()
        assert started
        assert sum(".partial" in path.name for path in cached()) == 1
        assert not Path("out").exists()
    server.fault = None
    assert cli("tasks", "export", "remote.toml", "out").status == 0
    exported = [line for path in Path("out").iterdir() for line in path.read_bytes().splitlines()]
    assert sorted(exported) == sorted(BODY.splitlines())
    assert [path.name for path in cached()] == [Path(PINNED.path).name]


@pytest.mark.parametrize("remote", [PINNED, UNPINNED], ids=["pinned", "unpinned"])
def test_a_damaged_copy_is_downloaded_again(server, remote):
    fetch(remote).write_bytes(BODY[:100])
    assert fetch(remote).read_bytes() == BODY


def test_an_unknown_hash_is_recorded_on_first_download(server):
    fetch(UNPINNED).unlink()
    server.body = b"changed"
    with pytest.raises(ReinflectError, match=f"not {PINNED.sha256}. That hash is from the first download"):
        fetch(UNPINNED)


def test_a_cache_that_cannot_be_made_names_the_way_out(server):
    Path("cache").touch()
    with pytest.raises(ReinflectError, match="Set REINFLECT_CACHE"):
        fetch(PINNED)


def test_a_read_only_cache_serves_what_it_has_and_refuses_the_rest(server, unprivileged):
    fetch(PINNED).parent.chmod(0o555)
    Path("cached.toml").write_text(TASK)
    Path("other.toml").write_text(TASK.replace("nouns", "verbs"))
    served, refused = (
        subprocess.run([*unprivileged, *EXPORT, name, "out"], capture_output=True, text=True)
        for name in ("cached.toml", "other.toml")
    )
    assert (served.returncode, refused.returncode, len(server.requests)) == (0, 2, 1)
    assert re.match(r"Error: Cannot write to the cache .*Permission denied. Set REINFLECT_CACHE", refused.stderr)


def test_a_mirror_folder_is_read_in_place_and_checked(tmp_path, monkeypatch):
    path = tmp_path / "mirror" / "owner" / "data" / COMMIT / PINNED.path
    with pytest.raises(ReinflectError, match="The mirror has no file"):
        fetch(PINNED)
    path.parent.mkdir(parents=True)
    path.write_bytes(BODY)
    assert (fetch(PINNED), cached()) == (path, [])
    path.write_bytes(BODY[1:])
    with pytest.raises(ReinflectError, match="is not the pinned file"):
        fetch(PINNED)
    monkeypatch.setenv("REINFLECT_MIRROR", "nowhere")
    with pytest.raises(ReinflectError, match="neither a folder nor"):
        fetch(PINNED)


def test_bundled_pins_hold_for_their_own_commit_alone():
    remote = Remote("sigmorphon/conll2018", "task1/all/adyghe-dev")
    assert (remote.pinned().commit[:7], remote.pinned().sha256[:6]) == ("490e2e0", "0ded0f")
    assert remote._replace(commit=COMMIT).pinned().sha256 == ""
