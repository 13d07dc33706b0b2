import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.rules.coherence import Coherence
from reinflect.system import Guess

SLOTS = ["1", "2", "3"]
PLAIN, EXTENDED = ["", "i", "ă"], ["ez", "ezi", "ează"]


def table(stem, endings):
    return [Row(stem + "a", stem + ending, slot) for slot, ending in zip(SLOTS, endings, strict=True)]


COHERENCE = Coherence([table(stem, endings) for stem in ("cur", "turn", "sun") for endings in (PLAIN, EXTENDED)])


def chosen(chances_of_extended, coherence=COHERENCE):
    cells = {}
    for slot, plain, extended, chance in zip(SLOTS, PLAIN, EXTENDED, chances_of_extended, strict=True):
        guesses = [Guess("fum" + plain, 1 - chance), Guess("fum" + extended, chance)]
        cells[frozenset([slot])] = sorted(guesses, key=lambda guess: -guess.probability)
    return coherence.chosen("fuma", cells)


def test_a_table_that_mixes_two_classes_gets_the_likelier_one():
    first, second, third = chosen([0.45, 0.4, 0.9])
    assert first == [("fumez", pytest.approx(0.5)), ("fum", pytest.approx(0.5))]
    assert (second[0].form, third[0]) == ("fumezi", ("fumează", 0.9))


def test_without_training_tables_each_cell_keeps_its_best():
    alone = Coherence([[Row("cura", "cur", "1")]])
    assert [guesses[0].form for guesses in chosen([0.45, 0.4, 0.9], alone)] == ["fum", "fumi", "fumează"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.2, 0.8), min_size=3, max_size=3))
def test_an_unsure_table_is_always_of_one_class_and_keeps_its_probability(chances):
    cells = chosen(chances)
    assert [guesses[0].form.removeprefix("fum") for guesses in cells] in (PLAIN, EXTENDED)
    assert all(first.probability >= second.probability for first, second in cells)
    assert [first.probability + second.probability for first, second in cells] == pytest.approx([1, 1, 1])
