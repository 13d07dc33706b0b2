import pytest

from reinflect.catalog.tasks import find_task


@pytest.fixture(autouse=True)
def _empty_folder_and_cache(tmp_path, monkeypatch):
    """Work in an empty folder with an empty cache, and with an empty mirror so that nothing is asked of GitHub."""
    (tmp_path / "mirror").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("REINFLECT_MIRROR", str(tmp_path / "mirror"))


@pytest.fixture
def task(tmp_path):
    """Write a task file from its top-level keys and its files' contents by role, with `|` for a tab."""

    def write(keys="", **files):
        for role, text in files.items():
            (tmp_path / f"{role}.tsv").write_bytes(text.replace("|", "\t").encode())
        roles = "".join(f'{role} = "{role}.tsv"\n' for role in files)
        (tmp_path / "mine.toml").write_text(f"{keys}\n[files]\n{roles}", encoding="utf-8")
        return find_task("mine.toml")

    return write
