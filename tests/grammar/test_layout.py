from hypothesis import given
from hypothesis import strategies as st

from reinflect.grammar.layout import Grid, grids


def test_persons_go_by_tenses_under_the_languages_own_names():
    slots = ["V;NFIN", "V;IND;PRS;2;SG", "V;IND;PRS;2;SG;LGSPEC2", "V;COND;2;SG", "V;IND;PST;2;SG"]
    assert grids(slots, {"2;SG;LGSPEC2": "vos", "V;IND;PST": "preterite"}) == [
        Grid(
            ["present indicative", "preterite", "conditional"],
            {"2nd person singular": [slots[1], slots[4], slots[3]], "vos": [slots[2], "", ""]},
        ),
        Grid([""], {"infinitive": ["V;NFIN"]}),
    ]


def test_cases_go_by_number():
    slots = ["N;NOM;SG", "N;NOM;PL", "N;GEN/DAT;SG;DEF"]
    assert grids(slots, {}) == [
        Grid(["singular", "plural"], {"nominative": slots[:2], "genitive/dative definite": [slots[2], ""]})
    ]


FEATURES = st.sampled_from(["V", "N", "1", "3", "SG", "PL", "NOM", "DEF", "FEM", "PST", "POS", "LGSPEC1", "own"])


@given(st.lists(st.frozensets(FEATURES, min_size=1), unique=True))
def test_every_slot_is_shown_once(bundles):
    slots = [";".join(sorted(bundle)) for bundle in bundles]
    shown = [slot for grid in grids(slots, {}) for row in grid.rows.values() for slot in row if slot]
    assert sorted(shown) == sorted(slots)
