"""The one rule for replacing files."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.core import files
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, check_replaceable, replacing, write_text

NAMES = st.sampled_from(["a.csv", "b.csv"])
TEXTS = st.sampled_from(["one", "two", "three"])
ACTS = st.sampled_from(["write", "write", "force", "fail", "type", "delete", "rename", "clear the cache"])


@pytest.fixture(autouse=True)
def _empty_folder_and_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))


def content(path):
    return path.read_text() if path.exists() else None


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(ACTS, NAMES, TEXTS), min_size=4, max_size=12))
def test_only_our_own_unchanged_output_is_replaced_without_force(acts):
    ours = {}  # what we last wrote at each path
    with TemporaryDirectory(dir=".") as folder:
        for act, name, text in acts:
            path = Path(folder, name)
            before = content(path)
            if act == "type":
                path.write_text(text)
            elif act == "delete":
                path.unlink(missing_ok=True)
            elif act == "rename":
                if before:
                    path.replace(Path(folder, "a.csv"))
            elif act == "clear the cache":
                shutil.rmtree("cache", ignore_errors=True)
                ours.clear()
            elif act == "fail":
                with pytest.raises(ZeroDivisionError), atomic(path, force=True) as partial:
                    partial.write_text(text)
                    partial.write_text(str(1 / 0))
                assert content(path) == before
            elif act == "force" or before in (None, ours.get(path)):
                write_text(path, text, force=act == "force")
                assert content(path) == text
                ours[path] = text
            else:
                with pytest.raises(ReinflectError, match="--force"):
                    write_text(path, text)
                assert content(path) == before
            assert {file.name for file in Path(folder).iterdir()} <= {"a.csv", "b.csv"}


def test_a_file_saved_while_we_worked_is_kept():
    write_text("sheet.csv", "guesses")
    with pytest.raises(ReinflectError, match="--force"), atomic("sheet.csv") as partial:
        partial.write_text("new guesses")
        Path("sheet.csv").write_text("answers")
    assert Path("sheet.csv").read_text() == "answers"


def test_a_file_is_the_same_under_any_of_its_names():
    write_text("sheet.csv", "one")
    Path("link.csv").symlink_to("sheet.csv")
    write_text("link.csv", "two")
    check_replaceable(Path("sheet.csv").resolve())
    assert (Path("link.csv").is_symlink(), Path("sheet.csv").read_text()) == (True, "two")


def test_without_a_cache_files_are_written_and_then_kept():
    Path("cache").touch()
    write_text("sheet.csv", "one")
    with pytest.raises(ReinflectError, match="--force"):
        write_text("sheet.csv", "two")


@pytest.fixture
def held_open(monkeypatch):
    """Refuse the next so many replacements, as Windows does while the target is open."""
    replace = Path.replace
    monkeypatch.setattr(files, "_WAITS", (0, 0, 0))

    def hold(times):
        refusals = iter(range(times))

        def refusing(source, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied", str(source))
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", refusing)

    return hold


def test_a_file_that_is_open_for_a_moment_is_replaced_after_it(held_open):
    write_text("result", "old")
    held_open(2)
    write_text("result", "new")
    assert Path("result").read_text() == "new"


def test_a_file_that_stays_open_is_named_unless_it_is_what_we_would_write(held_open):
    Path("data").write_text("same")
    held_open(100)
    with replacing("data") as partial:
        partial.write_text("same")
    with pytest.raises(PermissionError, match="close it") as raised, replacing("data") as partial:
        partial.write_text("other")
    assert (raised.value.filename, Path("data").read_text()) == ("data", "same")
    assert [path.name for path in Path().iterdir()] == ["data"]
