import random

from hypothesis import given
from hypothesis import strategies as st

from reinflect.completion.asking import worth_asking
from reinflect.completion.blanks import complete_tables
from reinflect.completion.estimate import estimate
from reinflect.completion.kinship import Kinship
from reinflect.completion.tables import LEMMA, Place, Table, filled
from reinflect.completion.votes import Votes
from reinflect.system import Guess


def sheet(cells):
    """From `{lemma: {slot: a given form, or a list of guesses}}`: the tables, and the first guesses."""
    tables, first = [], {}
    for number, (lemma, own) in enumerate(cells.items()):
        tables.append(Table({LEMMA: (lemma,)}))
        for slot, cell in own.items():
            if isinstance(cell, str):
                tables[-1].given[slot] = (cell,)
            else:
                tables[-1].blanks.append(slot)
                first[Place(number, slot)] = [Guess(*guess) for guess in cell]
    return tables, first


def test_a_table_follows_others_that_only_guesses_complete():
    """No table gives both slots. The short forms go together, which only the sure guesses show."""
    close_call = {stem: [(f"{stem}ez", 0.55), (stem, 0.4)] for stem in ("bar", "far")}
    cells = {"bara": {"1": close_call["bar"], "3": "baru"}, "fara": {"1": close_call["far"], "3": "farezo"}}
    cells |= {f"{stem}a": {"1": stem, "3": [(f"{stem}u", 0.999)]} for stem in ("pur", "mer", "sir")}
    cells |= {f"{stem}a": {"1": f"{stem}ez", "3": [(f"{stem}ezo", 0.999)]} for stem in ("tor", "kur", "nir", "dor")}
    guesses = complete_tables(*sheet(cells)).guesses
    assert (guesses[0, "1"][0].form, guesses[1, "1"][0].form) == ("bar", "farez")
    assert guesses[2, "3"] == [Guess("puru", 0.999)]


def test_a_guess_does_not_vote_for_itself():
    tables, first = sheet({"pala": {"1": "palo", "2": [("palis", 0.9)]}, "kala": {"1": "kalo", "2": [("kalus", 0.9)]}})
    votes = Votes(tables, filled(tables, first))
    assert list(votes.of_all(0, "1", "2")) == ["palus"]
    assert votes.alike(0, "1", "2", "palis") == 0 < votes.alike(0, "1", "2", "palus")


def test_letters_that_the_sheet_never_joins_lose_a_close_call():
    cells = {"kimi": {"1": [("kimĭm", 0.5), ("kimim", 0.4)], "2": "kimim"}, "pala": {"1": "palam"}}
    best, other = complete_tables(*sheet(cells)).guesses[0, "1"]
    assert (best.form, other.form) == ("kimim", "kimĭm") and best.probability + other.probability < 1


def test_analogy_supplies_a_form_that_the_model_missed():
    cells = {"contar": {"1": [("xqz", 0.01)]}} | {f"{stem}ar": {"1": f"{stem}o"} for stem in ("cant", "mont", "salt")}
    assert complete_tables(*sheet(cells)).guesses[0, "1"][0].form == "conto"


def test_an_earlier_model_is_doubted_but_not_overruled():
    cells = {"contar": {"1": [("cuento", 0.6)]}} | {f"{stem}ar": {"1": f"{stem}o"} for stem in ("cant", "mont", "salt")}
    assert complete_tables(*sheet(cells)).guesses[0, "1"][0].form == "conto"
    kept = complete_tables(*sheet(cells), trusted=True).guesses[0, "1"][0]
    assert kept.form == "cuento" and kept.probability < 0.5


def test_a_reason_comes_from_another_slot_if_no_lemma_changes_so():
    cells = {"ir": {"1": "fuera", "2": [("fueras", 0.999)]}, "amar": {"1": "amara", "2": "amaras"}}
    assert complete_tables(*sheet(cells)).reasons[0, "2"] == (("amara", "amaras"),)


def test_questions_go_to_the_cells_that_tell_the_class_and_spread_over_tables():
    """Slots 1 and 2 show the class. Slot 3 is unsure for reasons of its own, and bears on no other."""
    stems = ["pur", "mer", "sir", "tol", "kum", "nib", "dos", "lat"]
    cells = {
        stem: {"1": stem + mark, "2": f"{stem}{mark}s", "3": stem + other}
        for stem, mark, other in zip(stems, "aaaaiiii", "oeoeoeoe", strict=True)
    }
    for stem, mark in (("bak", "a"), ("fid", "i")):
        cells[stem] = {"1": [(stem + mark, 0.6)], "2": [(f"{stem}{mark}s", 0.6)], "3": [(f"{stem}o", 0.55)]}
    tables, first = sheet(cells)
    confidence = {place: found[0].probability for place, found in first.items()}
    asked = worth_asking(confidence, Kinship(tables, filled(tables, first)), 2)
    assert {place.table for place in asked} == {8, 9} and "3" not in {place.slot for place in asked}


def test_the_interval_widens_when_the_doubt_lies_in_few_tables():
    chances = [0.5] * 80 + [1.0] * 320
    spread = estimate({Place(index % 20, str(index)): chance for index, chance in enumerate(chances)})
    clustered = estimate({Place(index // 20, str(index)): chance for index, chance in enumerate(chances)})
    assert round(spread.accuracy, 2) == round(clustered.accuracy, 2) == 0.9
    assert clustered.low < spread.low < 0.9 < spread.high < clustered.high


def test_the_interval_holds_the_accuracy_on_simulated_sheets():
    """A third of the cells share their table's luck, and the stated chances are a little off."""
    rng, held = random.Random(1), 0
    for _ in range(100):
        confidence, right, bias = {}, 0, rng.uniform(0.7, 1.4)
        for table in range(40):
            chance, luck = rng.choice([0.6, 0.98, 0.98, 0.98]), rng.random()
            for slot in "abcdef":
                confidence[Place(table, slot)] = chance
                right += (luck if slot in "ab" else rng.random()) > bias * (1 - chance)
        found = estimate(confidence)
        held += found.low <= right / len(confidence) <= found.high
        assert found.high - found.low < 0.25
    assert held >= 95


WORDS = st.text("abc", min_size=1, max_size=4)
GUESSES = st.lists(WORDS, min_size=1, max_size=2, unique=True).map(lambda forms: [(form, 0.4) for form in forms])


@given(st.dictionaries(WORDS, st.dictionaries(st.sampled_from("123"), WORDS | GUESSES), max_size=5))
def test_every_guess_stays_a_distribution_and_follows_given_words_only(cells):
    tables, first = sheet(cells | {"d": {"1": "da"}})
    completion = complete_tables(tables, first)
    words = {form for table in tables for forms in table.given.values() for form in forms}
    assert completion.guesses.keys() == first.keys() >= set(completion.questions)
    for place, guesses in completion.guesses.items():
        chances = [guess.probability for guess in guesses]
        assert chances == sorted(chances, reverse=True) and 0 < sum(chances) <= 1
        assert all(set(precedent) <= words for precedent in completion.reasons[place])
