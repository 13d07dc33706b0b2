from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.evidence import evidence_column, for_training, label_tags, stem_tags, with_labels, without_labels
from reinflect.core.rows import Row
from reinflect.core.tags import features


def test_a_label_becomes_a_feature_and_a_stem_stays_a_slot():
    rows = [Row("casa", "f", label_tags("gender")), Row("casa", "cas", stem_tags("stem")), Row("casa", "case", "PL")]
    assert for_training([*rows, Row("pom", "pomi", "PL")]) == [
        ("casa", "cas", "STEM(stem);LABEL(gender=f)"),
        ("casa", "case", "PL;LABEL(gender=f)"),
        ("pom", "pomi", "PL"),
    ]
    assert [evidence_column(row.tags) for row in rows] == ["gender", "stem", ""]


@given(st.text("a1/;,()= \n", min_size=1), st.text("a1/;,()= \n", min_size=1))
def test_any_label_is_one_feature_that_can_be_taken_off(column, label):
    tags = with_labels("N;PL", {label_tags(column): label})
    assert len(features(tags)) == 3
    assert without_labels(tags) == "N;PL"
