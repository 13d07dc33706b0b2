"""The language table."""

from collections import Counter

import pytest

from reinflect.catalog.languages import find_language, language_code, relatives
from reinflect.catalog.tasks import catalogue
from reinflect.core.files import bundled


def test_every_language_of_the_catalogue_is_in_the_table_under_names_of_its_own():
    assert {task.language for task in catalogue() if not find_language(task.language)} == set()
    lines = (bundled("tasks") / "languages.txt").read_text("utf-8").splitlines()
    entries = [line.split() for line in lines if line[:1].isalpha()]
    names = Counter(name for code, _, *others in entries for name in {code, *others})
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    ("name", "code"), [("es", "spa"), ("nl", "nld"), ("ga", "gle"), ("tl", "tgl"), ("dutch", "nld"), ("xyz", "xyz")]
)
def test_codes(name, code):
    assert language_code(name) == code


def test_facts():
    yiddish, basque = find_language("yi"), find_language("eus")
    assert (yiddish.name, yiddish.family, yiddish.branch) == ("Yiddish", "Indo-European", "Germanic")
    assert (yiddish.script, basque.branch) == ("Hebrew", "Basque")


def test_relatives_come_closest_first():
    assert relatives("es", ["fin", "rus", "deu", "lat", "ron", "por", "spa", "xyz"]) == [
        "por",
        "ron",
        "lat",
        "deu",
        "rus",
    ]
    assert relatives("xyz", ["spa"]) == []
