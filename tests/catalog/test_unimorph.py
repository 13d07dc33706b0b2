"""`unimorph/CODE`, with git pointed at a local folder in place of GitHub."""

import lzma
import shutil
import subprocess
from pathlib import Path

import pytest
import unimorph

from reinflect.catalog.sources import sha256
from reinflect.catalog.tasks import find_task
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

TABLES = "".join(f"w{number}\tw{number}\tN;SG\nw{number}\tw{number}s\tN;PL\n\n" for number in range(40))


@pytest.fixture(autouse=True)
def language(tmp_path, monkeypatch):
    """The folder of the language `xyz` in the package's cache."""
    monkeypatch.setattr(unimorph, "UNIMORPH_DIR", tmp_path / "unimorph")
    git = {
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{tmp_path}/origin/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/unimorph/",
    }
    for name, value in git.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "unimorph" / "xyz").mkdir(parents=True)
    return tmp_path / "unimorph" / "xyz"


def rows():
    return [row for part in find_task("unimorph/xyz").load().parts.values() for row in part]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_language_is_cloned_into_the_packages_cache_and_split_by_lemma(language, monkeypatch):
    monkeypatch.delenv("REINFLECT_MIRROR")
    with pytest.raises(ReinflectError, match="Could not clone"):
        rows()
    origin = Path("origin/xyz.git")
    origin.mkdir(parents=True)
    (origin / "xyz").write_text(TABLES)
    for command in ("init -q", "add xyz", "-c user.name=a -c user.email=a@example.org commit -qm tables"):
        subprocess.run(["git", *command.split()], cwd=origin, check=True)
    data = find_task("unimorph/xyz").load()
    assert data.sources == {str(language / "xyz"): sha256(origin / "xyz")}
    assert sum(len({row.lemma for row in part}) for part in data.parts.values()) == 40
    assert len(rows()) == 80


def test_what_the_packages_own_parser_misreads_is_read_literally(language, caplog):
    odd = 'null\tnan\tN;PL\n"ok\t"oks\tN;PL\nir\tno vayas\tV;NEG\ncat\tcats\tN;PL\tcat|s\n\tdogs\tN;PL\nw0\tw0\tN;SG\n'
    (language / "xyz").write_text(TABLES + odd)
    found = rows()
    assert len(found) == 84
    assert {Row("null", "nan", "N;PL"), Row('"ok', '"oks', "N;PL"), Row("cat", "cats", "N;PL")} < set(found)
    assert f"1. The first is {language / 'xyz'}:125" in caplog.text


def test_split_files_are_joined_and_side_files_ignored(language):
    (language / "xyz.1").write_text(TABLES)
    (language / "xyz.2").write_text("cat\tcats\tN;PL\n")
    (language / "xyz.1.args").write_text("dog\tdogs\tN;PL\n")
    (language / "xyz.derivations").write_text("cat\tcatty\tN:ADJ\t-y\n")
    assert len(rows()) == 81


def test_a_compressed_file_is_read_and_a_pointer_to_one_explained(language):
    (language / "xyz.xz").write_bytes(lzma.compress(TABLES.encode()))
    assert len(rows()) == 80
    (language / "xyz.xz").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(ReinflectError, match="git lfs pull"):
        rows()


def test_a_repository_without_data_says_what_it_holds(language):
    (language / "README.md").touch()
    with pytest.raises(ReinflectError, match=r"no inflection file named xyz; it holds README\.md"):
        rows()


def test_a_mirror_is_used_instead_of_cloning():
    with pytest.raises(ReinflectError, match="The mirror has no copy of unimorph/xyz"):
        rows()
    copy = Path("mirror/unimorph/xyz", "a" * 40, "xyz")
    copy.parent.mkdir(parents=True)
    copy.write_text(TABLES)
    assert len(rows()) == 80
