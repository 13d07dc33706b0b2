"""Commands in processes of their own, killed or in hostile surroundings. Sweeps and downloads have their own files."""

import io
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest

import reinflect
from reinflect.api.loading import locate
from reinflect.baselines.affix import Affix
from reinflect.cli.main import main
from reinflect.core.files import atomic, write_text
from reinflect.system import Dataset, Options

STEMS = [first + vowel + last for first in "bcdglmñ" for vowel in "aeiou" for last in "tr"]
ROWS = "".join(f"{stem}o\t{stem}os\tN;PL\n" for stem in STEMS)
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
INPUTS = {"my model", "my rows.tsv"}


@pytest.fixture(autouse=True)
def _folder_with_spaces(tmp_path, monkeypatch):
    (tmp_path / "my año").mkdir()
    monkeypatch.chdir(tmp_path / "my año")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write_text("my rows.tsv", ROWS)
    Affix.fit(Dataset(train=reinflect.read("my rows.tsv")), Options()).save(Path("my model"))


def names(folder="."):
    return {path.name for path in Path(folder).iterdir()}


def command(*arguments, prefix=(), variables=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": os.environ | dict(variables)} | options
    return subprocess.run([*prefix, sys.executable, "-m", "reinflect", *arguments], **options)


def test_the_next_writer_clears_what_a_killed_one_left_and_spares_a_live_one():
    code = (
        "from reinflect.core.files import atomic\nwith atomic('a') as p: p.write_text('x'); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        unfinished = names() - INPUTS
        write_text("b", "")
        assert names() - INPUTS == unfinished | {"b"} != {"b"}
        writer.kill()
    with atomic("c") as partial:
        partial.write_text("mine")
        write_text("b", "")
    assert names() == INPUTS | {"b", "c"}
    assert Path("c").read_text() == "mine"


@pytest.mark.slow
def test_twenty_kills_in_a_training_change_no_weight():
    code = "import reinflect.neural.training.loop as t; t._SECONDS_BETWEEN_SAVES = 0; "
    code += "import reinflect.cli.main as m; m.main()"
    settings = [f"--set={setting}" for setting in ("steps=2500", "members=1", "hidden=16", "batch=8")]
    train = [sys.executable, "-c", code, "train", "my rows.tsv", *settings, "-o"]
    subprocess.run([*train, "unbroken"], check=True)
    checkpoint, chance = Path(".killed.checkpoint"), random.Random(1)

    def state():
        with suppress(FileNotFoundError):
            return checkpoint.read_bytes()

    seen = set()
    for kill in range(20):
        before = state()
        with subprocess.Popen([*train, "killed"]) as training:
            if kill % 2:  # half of the kills land in new work, on a machine of any speed
                while (after := state()) == before and training.poll() is None:
                    time.sleep(0.005)
                assert not (before and after and after in seen), "the training began anew"
                seen.add(after)
            time.sleep(chance.uniform(0, 0.05 if kill % 2 else 1.5))
            training.kill()
        if Path("killed").exists():
            assert Path("killed").read_bytes() == Path("unbroken").read_bytes()
            seen.clear()

    subprocess.run([*train, "killed"], check=True)
    assert Path("killed").read_bytes() == Path("unbroken").read_bytes()
    assert names() == INPUTS | {"killed", "unbroken"}


@pytest.mark.parametrize(
    ("source", "output"), [("my rows.tsv", "old.tsv"), ("my rows.csv", "old.csv"), ("my rows.xlsx", "old.xlsx")]
)
def test_a_full_disk_is_named_and_keeps_the_earlier_output(source, output, ulimit):
    write_text("my rows.csv", "".join(f"{stem}o,,N;PL\n" for stem in STEMS) * 2)
    book = openpyxl.Workbook()
    book.active.append(["gato", None, "N;PL"])
    book.save("my rows.xlsx")
    write_text(output, "earlier")
    before = names()
    done = command(
        *("predict", "my model", source, "-o", output),
        prefix=ulimit("-f 1"),  # writes fail part of the way through, as on a full disk
        variables={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stderr.decode()) == (2, f"Error: {output}: File too large\n")
    assert (Path(output).read_text(), names()) == ("earlier", before)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
def test_a_full_disk_behind_standard_output_is_reported():
    with Path("/dev/full").open("wb") as full:
        done = command("predict", "my model", "my rows.tsv", stdout=full)
    assert (done.returncode, done.stderr) == (2, b"Error: No space left on device\n")


@pytest.mark.parametrize("arguments", [["predict", "my model", "my rows.tsv"], ["evaluate", *["my rows.tsv"] * 2]])
def test_a_closed_pipe_ends_a_command_in_silence(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = command(*arguments, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("closing", "status", "error"), [(">&-", 0, b""), ("<&-", 2, b"Error: standard input has no rows.\n")]
)
def test_a_closed_standard_stream_is_an_empty_one(closing, status, error):
    done = command("check", "-" if status else "my rows.tsv", prefix=["sh", "-c", f'"$@" {closing}', "sh"])
    assert (done.returncode, done.stderr) == (status, error)


def test_a_read_only_folder_is_refused_before_the_training(unprivileged):
    Path("locked").mkdir(0o555)
    done = command("train", "my rows.tsv", "-o", "locked/model", prefix=unprivileged)
    assert (done.returncode, done.stderr) == (2, b"Error: locked/model: Permission denied\n")


@pytest.mark.slow
@pytest.mark.parametrize("filled", [False, True], ids=["empty", "filled"])
def test_a_ready_model_answers_with_a_read_only_cache(unprivileged, filled):
    arguments, variables = ("hyphenate", "spa", "tuitear"), {"REINFLECT_CACHE": "my cache"}
    Path("my cache").mkdir()
    if filled:
        command(*arguments, variables=variables)
    paths = [Path("my cache"), *Path("my cache").rglob("*")]
    for path in paths:
        path.chmod(0o555)
    done = command(*arguments, prefix=unprivileged, variables=variables)
    assert (done.stdout, done.stderr) == (b"tui-te-ar\n", b"")
    assert len(list(Path("my cache").rglob("*"))) == len(paths) - 1


@pytest.mark.parametrize("model", ["spa", "my model"])
@pytest.mark.parametrize("kept", [0, 7, 100, -9])  # a header may end in eight bytes of padding
def test_a_truncated_model_is_refused_by_every_command(cli, model, kept):
    Path("cut model").write_bytes(locate(model).read_bytes()[:kept])
    for arguments in (
        ["inflect", "cut model", "gato", "N;PL"],
        ["analyze", "cut model", "gatos"],
        ["hyphenate", "cut model", "gato"],
        ["predict", "cut model", "my rows.tsv", "-o", "out"],
        ["train", "my rows.tsv", "--from", "cut model", "-o", "out"],
    ):
        assert cli(*arguments) == (2, "", "Error: cut model is not a model file, or it is damaged.\n")
    assert names() == INPUTS | {"cut model"}


def test_files_are_utf_8_and_keep_their_names_in_an_ascii_locale():
    shutil.copy("my rows.tsv", "más.tsv")
    assert command("predict", "my model", "más.tsv", variables=ASCII).stdout == ROWS.encode()
    done = command("run", "starter/spanish", "--system=affix", "--also", "más.tsv", "--out", "día 1", variables=ASCII)
    assert done.returncode == 0, done.stderr
    assert "are in día 1".encode() in done.stdout
    assert "starter/spanish" in command("leaderboard", "día 1", variables=ASCII).stdout.decode()


@pytest.mark.parametrize("arguments", [["inflect", "niño", "N;PL"], ["analyze", "niños"], ["hyphenate", "niño"]])
def test_a_word_that_the_locale_cannot_decode_is_refused(arguments):
    done = command(arguments[0], "my model", *arguments[1:], variables=ASCII)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"Set LC_ALL" in done.stderr


def test_running_out_of_memory_is_an_error_message(cli, monkeypatch):
    monkeypatch.setattr("reinflect.checks.entries.open_source", lambda *_, **__: bytearray(1 << 62))
    done = cli("check", __file__)
    assert (done.status, done.out) == (2, "") and "not enough memory" in done.err


def test_standard_output_keeps_its_line_ends_on_windows(monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, "cp1252", newline="\r\n"))  # as Python opens it there
    monkeypatch.setattr("reinflect.cli.main.app", lambda *_, **__: print("año,años\r\n", end=""))
    monkeypatch.setattr("logging.Logger.manager.loggerDict", {})  # leave the other tests' logger alone
    main([])
    assert written.getvalue() == "año,años\r\n".encode()
