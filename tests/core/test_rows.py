import pandas
import pytest

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, as_rows


@pytest.mark.parametrize(
    "rows",
    [
        [("luz", "luces", "N;PL"), ["mes", "", "N;PL"]],
        pandas.DataFrame({"Tags": ["N;PL"] * 2, "note": [1, 2], "Lemma": ["luz", "mes"], "form": ["luces", None]}),
        pandas.DataFrame([("luz", "luces", "N;PL"), ("mes", float("nan"), "N;PL")]),
    ],
)
def test_triples_and_data_frames_are_rows(rows):
    assert as_rows(rows) == [Row("luz", "luces", "N;PL"), Row("mes", "", "N;PL")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("rows.tsv", "not a str"),
        ([("luz", "N;PL")], "three values"),
        (pandas.DataFrame({"word": ["luz"], "form": ["luces"]}), "this one has: word, form"),
        (pandas.DataFrame({"lemma": ["luz", None], "tags": ["N", "N"]}), "Row 2 .* keep_default_na"),
    ],
)
def test_anything_else_is_refused(rows, message):
    with pytest.raises(ReinflectError, match=message):
        as_rows(rows)
