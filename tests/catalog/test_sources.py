"""Downloads, against a server on loopback."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from reinflect.catalog import sources
from reinflect.catalog.sources import Remote, fetch
from reinflect.errors import ReinflectError

BODY = "".join(f"word{number}\tword{number}s\tN;PL\n" for number in range(9000)).encode()
COMMIT = "a" * 40
PINNED = Remote("owner/data", "folder/nouns #1.tsv", COMMIT, hashlib.sha256(BODY).hexdigest())
UNPINNED = PINNED._replace(sha256="")
TASK = f"""
source = "owner/data@{COMMIT}"
files.all = "{PINNED.path}"
sha256."{PINNED.path}" = "{PINNED.sha256}"
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.fault == "missing":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(server.body)))
        self.end_headers()
        self.wfile.write(server.body[: len(server.body) // 2] if server.fault else server.body)
        if server.fault == "stall":
            server.halfway.set()
            server.release.wait(60)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.body, server.fault = [], BODY, None
        server.halfway, server.release = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("REINFLECT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.release.set()
        server.shutdown()


def cached():
    return [path for path in Path("cache").rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(server):
    assert fetch(PINNED).read_bytes() == BODY
    assert fetch(PINNED).read_bytes() == BODY
    assert server.requests == [f"/owner/data/{COMMIT}/folder/nouns%20%231.tsv"]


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


def test_a_kill_during_a_download_does_not_poison_the_cache(server, cli):
    Path("remote.toml").write_text(TASK)
    server.fault = "stall"
    with subprocess.Popen([sys.executable, "-m", "reinflect", "tasks", "export", "remote.toml", "out"]) as process:
        started = server.halfway.wait(60)
        process.kill()
    assert started
    assert [path.name.count(".partial") for path in cached()] == [1]
    assert not Path("out").exists()
    server.fault = None
    assert cli("tasks", "export", "remote.toml", "out").status == 0
    exported = [line for path in Path("out").iterdir() for line in path.read_bytes().splitlines()]
    assert sorted(exported) == sorted(BODY.splitlines())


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


def test_a_read_only_cache_serves_what_it_has_and_refuses_the_rest(server):
    path = fetch(PINNED)
    path.parent.chmod(0o555)
    if os.access(path.parent, os.W_OK):
        pytest.skip("this user can write anywhere")
    assert fetch(PINNED) == path
    with pytest.raises(ReinflectError, match=r"Cannot write to the cache .*Permission denied"):
        fetch(PINNED._replace(path="folder/other.tsv"))
    assert len(server.requests) == 1
    path.parent.chmod(0o755)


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
