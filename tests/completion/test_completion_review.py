from hypothesis import given
from hypothesis import strategies as st

from reinflect.baselines.affix import Affix
from reinflect.completion import blanks as completion
from reinflect.completion.review import Review
from reinflect.core.rows import Row
from reinflect.core.tables import by_item, item
from reinflect.rules.analogy import Changes
from reinflect.system import Guess, Options


def cell(lemma, tags):
    return item(Row(lemma, "", tags))


def review(rows, guesses):
    return Review(
        by_item(Row(*row) for row in rows), {cell(*key): [Guess(*g) for g in found] for key, found in guesses.items()}
    )


def test_a_table_follows_others_that_only_guesses_complete():
    """No table gives both slots. The short forms go together, which only the sure guesses show."""
    short, long = ["pur", "mer", "sir"], ["tor", "kur", "nir", "dor"]
    rows = [(f"{stem}a", stem, "1") for stem in short] + [(f"{stem}a", f"{stem}ez", "1") for stem in long]
    guesses = {(f"{stem}a", "3"): [(f"{stem}u", 0.99)] for stem in short}
    guesses |= {(f"{stem}a", "3"): [(f"{stem}ezo", 0.99)] for stem in long}
    for stem in ("bar", "far"):
        guesses[f"{stem}a", "1"] = [(f"{stem}ez", 0.55), (stem, 0.4)]
    tables = review([*rows, ("bara", "baru", "3"), ("fara", "farezo", "3")], guesses)
    assert tables.ranked(cell("bara", "1"))[0].form == "bar"
    assert tables.ranked(cell("fara", "1"))[0].form == "farez"
    assert tables.ranked(cell("pura", "3")) == [Guess("puru", 0.99)]


def test_a_guess_does_not_vote_for_itself():
    forms, clues = review([("pala", "palo", "1")], {("pala", "2"): [("palis", 0.9)]}).clues(cell("pala", "2"))
    assert forms == ["palis"] and clues[0, 1] == 0


def test_letters_that_the_sheet_never_joins_lose_a_close_call():
    rows = [("pala", "palam", "1"), ("kimi", "kimim", "2")]
    best, other = review(rows, {("kimi", "1"): [("kimĭm", 0.5), ("kimim", 0.4)]}).ranked(cell("kimi", "1"))
    assert (best.form, other.form) == ("kimim", "kimĭm") and best.probability + other.probability < 1


def test_completion_reviews_small_sheets_only(monkeypatch):
    class Wrong(Affix):
        def predict(self, rows, known=(), nbest=1):
            return [[Guess("xqz", 0.01)] for _ in rows]

    def guess():
        rows = [Row(f"{stem}ar", f"{stem}o", "1") for stem in ("cant", "habl", "mont", "salt")]
        return completion.complete_rows(rows, [Row("contar", "", "1")], Wrong, Options()).guesses[cell("contar", "1")]

    assert guess()[0].form == "conto"
    monkeypatch.setattr(completion, "MOST_CELLS", 3)
    assert guess() == [Guess("xqz", 0.01)]


WORDS = st.text("abc", min_size=1, max_size=5)
PAIRS = st.tuples(WORDS, WORDS, st.sampled_from([0.25, 0.5, 1]))


@given(st.lists(PAIRS, max_size=8), PAIRS, WORDS)
def test_a_pair_that_is_taken_out_leaves_no_trace(pairs, extra, word):
    changes = Changes([*pairs, extra])
    changes.add(*extra[:2], -extra[2])
    assert changes.forms(word) == Changes(pairs).forms(word)
