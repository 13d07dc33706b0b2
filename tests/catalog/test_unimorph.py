"""`unimorph/CODE`, with git pointed at a local folder in place of GitHub."""

import lzma
import shutil
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import unimorph

from reinflect.catalog.sources import sha256
from reinflect.catalog.tasks import find_task
from reinflect.catalog.unimorph import read_language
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


def write(folder, **files):
    """A file a name, each with the tables of lemmas that start with its text."""
    for name, start in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"# {name}\n" + TABLES.replace("w", start))


def starts(name):
    return "".join(sorted({row.lemma[0] for row in read_language(name).rows}))


def test_every_inflection_file_is_read_and_no_other(language, caplog):
    write(language, **{"xyz": "a", "xyz.sm": "b", "xyz.noun.tsv": "c", "xyz_verbs": "d", "xyzzy": "x"})
    write(language, **{f"xyz.{side}": "x" for side in ("args", "gloss", "derivations", "segmentations.part1")})
    assert starts("xyz") == "abcd"
    assert caplog.text == ""


def test_dialects_are_offered_by_name_even_beside_a_small_main_file(language):
    write(language, **{"xyz-north": "n"})
    assert starts("xyz") == "n"
    write(language, **{"xyz-south.txt": "s"})
    with pytest.raises(ReinflectError, match="xyz-north, xyz-south, or xyz-all"):
        rows()
    (language / "xyz").write_text("a\tas\tN;PL\n")
    with pytest.raises(ReinflectError, match="xyz-main, xyz-north, xyz-south"):
        rows()
    assert [starts(f"xyz-{name}") for name in ("main", "south", "all")] == ["a", "s", "ans"]
    assert find_task("unimorph/xyz-south").language == "xyz"
    assert find_task("unimorph/xyz-south").train[0].lemma.startswith("s")
    with pytest.raises(ReinflectError, match="Did you mean 'xyz-south'"):
        starts("xyz-suoth")


def test_scripts_in_folders_are_offered_without_their_splits(language):
    write(language, **{"arab/xyz-arab.tsv": "a", "latn/xyz-latn.tsv": "l", "latn/xyz-latn.train": "x"})
    write(language, **{"xyz-context-complete.tsv": "x", "UniMorph2/UniMorph2.tsv": "x"})
    with pytest.raises(ReinflectError, match=": xyz-arab, xyz-latn, or"):
        rows()
    assert starts("xyz-latn") == "l"


def test_an_archive_beside_a_plain_file_is_another_source(language, caplog):
    caplog.set_level("INFO", "reinflect")
    write(language, xyz="a")
    with zipfile.ZipFile(language / "xyz.zip", "w") as archive:
        archive.writestr("xyz", TABLES * 9)
    assert (starts("xyz"), starts("xyz-large")) == ("a", "w")
    assert "you can write xyz-main, xyz-large" in caplog.text


def test_a_large_language_is_sampled_by_lemma_in_any_order_and_says_so(language, caplog):
    lines = [f"w{number}\tw{number}{slot}\tN;{slot}\n" for slot in "1234" for number in range(500)]
    (language / "xyz").write_text("".join(lines))
    assert not read_language("xyz", max_rows=2000).sampled
    sample = read_language("xyz", max_rows=500)
    assert sample.sampled and 350 < len(sample.rows) <= 500
    assert set(Counter(row.lemma for row in sample.rows).values()) == {4}
    assert f"of its lemmas, each with all its forms: {len(sample.rows)} rows" in caplog.text
    (language / "xyz").write_text("".join(sorted(lines)))
    assert set(read_language("xyz", max_rows=500).rows) == set(sample.rows)


def test_the_licence_is_the_one_that_the_repository_links_to(language):
    write(language, xyz="a")
    (language / "README.md").write_text("License: http://creativecommons.org/licenses/by-nc-sa/4.0/")
    assert read_language("xyz").licence == "CC BY-NC-SA 4.0"


@pytest.mark.parametrize(
    ("typed", "name", "code"),
    [("galician", "gal", "glg"), ("gal", "gal", "glg"), ("sw", "swc", "swa"), ("NL", "nld", "nld")],
)
def test_unimorph_has_codes_of_its_own(typed, name, code):
    task = find_task(f"unimorph/{typed}")
    assert (task.name, task.language) == (f"unimorph/{name}", code)
