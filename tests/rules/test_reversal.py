from reinflect.core.rows import Row
from reinflect.rules.reversal import both_ways

THERE = Row("fui", "soy", "V;PRS;FROM(V;PST);LANG(spa)")
BACK = Row("soy", "fui", "V;PST;FROM(V;PRS);LANG(spa)")


def test_a_row_with_its_sources_tags_is_learnt_backwards_too():
    plain = Row("ser", "soy", "V;PRS")
    assert both_ways([THERE, plain]) == [THERE, plain, BACK]


def test_a_given_row_is_not_contradicted_by_a_reverse():
    other = BACK._replace(form="era")
    assert BACK not in both_ways([THERE, other])
