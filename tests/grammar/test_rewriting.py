import pytest

from reinflect.grammar.rewriting import rewrite


@pytest.mark.parametrize(
    ("changes", "word", "expected"),
    [
        ("", "casa", ["casa"]),
        ("z$ → ces\n$ → s", "luz", ["luces"]),
        ("z$ → c\n\n$ → es", "luz", ["luces"]),
        ("a$ → o/ă\n\n^ → hei_", "fata", ["hei fato", "hei fată"]),
        ("([aei])d$ → {0}\u0301", "cantad", ["cantá"]),
        ("í$ → ∅\n\n$ → s", "rubí", []),
        ("^(?:a_)? → voi_", "a purta", ["voi purta"]),
        ("(.+) → {0}!", "{0}/_", ["{0}/_!"]),
    ],
)
def test_changes(changes, word, expected):
    assert rewrite(changes, word) == expected
