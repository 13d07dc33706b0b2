from reinflect.core.rows import Row
from reinflect.rules.kin import Kin

STEMS = ["preced", "camin", "trabaj"]


def test_words_of_one_stem_are_kin_where_sources_are_inflected():
    rows = [Row(stem + old, stem + new, new) for stem in STEMS for old, new in (("o", "es"), ("an", "ió"))]
    assert Kin(rows).of("precedéis") == ["precedan", "precedes", "precedió", "precedo"]
    assert Kin(rows).of("presentáis") == []


def test_lemmas_have_no_kin():
    tables = [Row(f"{stem}ar", stem + ending, ending) for stem in STEMS for ending in ("o", "es")]
    assert Kin(tables).of("precedir") == Kin(tables[::2]).of("precedir") == []
