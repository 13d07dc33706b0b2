"""Splits into train, dev and test."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.core.splitting import overlap, split_by_bundle, split_by_frequency, split_by_item, split_by_lemma
from reinflect.core.tables import item

BUNDLES = ["N;SG", "SG;N", "N;PL", "N;DU", "V;PST"]
TABLES = [Row(lemma, lemma, tags) for lemma in "abc" for tags in BUNDLES]
MORE = st.lists(st.builds(Row, st.sampled_from(["a", "é", "e\u0301"]), st.text("xy"), st.sampled_from(BUNDLES)))


def by_frequency(rows, shares, seed):
    return split_by_frequency(rows, shares, seed, {row: len(row.form) for row in rows})


@pytest.mark.parametrize(
    ("split", "unit"),
    [
        (split_by_lemma, lambda row: item(row)[0]),
        (split_by_bundle, lambda row: item(row)[1]),
        (split_by_item, item),
        (by_frequency, item),
    ],
    ids=["lemma", "bundle", "item", "frequency"],
)
@given(more=MORE, seed=st.integers(0, 99))
def test_every_row_is_on_one_side_with_its_group_whatever_their_order(split, unit, more, seed):
    rows = TABLES + more
    parts = split(rows, (7, 1, 2), seed)
    assert all(parts)
    assert sorted(row for part in parts for row in part) == sorted(rows)
    assert sum(len(set(map(unit, part))) for part in parts) == len(set(map(unit, rows)))
    assert [part[::-1] for part in split(rows[::-1], (7, 1, 2), seed)] == parts


def test_items_are_drawn_in_proportion_to_their_counts():
    counts = {Row("often", "a", "N"): 9, Row("seldom", "b", "N"): 1, Row("never", "c", "N"): 0}
    splits = [split_by_frequency(list(counts), (1, 1, 1), seed, counts) for seed in range(1000)]
    assert sum(train[0].lemma == "often" for train, _, _ in splits) == pytest.approx(900, abs=30)
    assert {test[0].lemma for _, _, test in splits} == {"never"}


def test_overlap_counts_items():
    train = [Row("a", "", "N;SG"), Row("b", "", "N;PL")]
    test = [Row("a", "x", "PL;N"), Row("a", "y", "N;PL"), Row("a", "", "V"), Row("b", "", "V"), Row("c", "", "V")]
    assert overlap(train, test)._asdict() == {"both": 1, "lemma_only": 2, "bundle_only": 0, "neither": 1}
