import unicodedata
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.neural.architectures.config import Config
from reinflect.neural.decoding import clues
from reinflect.neural.inputs.augmentation import Stems
from reinflect.neural.inputs.examples import NO_FORM, Examples
from reinflect.neural.inputs.known_forms import KnownFormSampler, Tables, worth_reading
from reinflect.neural.inputs.sampling import AugmentedRows, Schedule
from reinflect.neural.inputs.shapes import RUNGS, group_by_length
from reinflect.neural.inputs.vocabulary import Vocabulary, normal_form_of
from reinflect.neural.training import recipe
from reinflect.neural.training.holdout import hold_out

CONFIG = Config("transducer", 128, 8, 8, 32, 64, 2)


def examples_of(rows, mirrored=False):
    vocabulary = Vocabulary().grown("", [row.lemma + row.form for row in rows], [row.tags for row in rows])
    return Examples(rows, vocabulary, CONFIG, mirrored), vocabulary


@given(st.lists(st.text(max_size=6), min_size=1, max_size=4))
def test_any_text_survives_encoding_whether_its_letters_were_seen_or_not(texts):
    vocabulary = Vocabulary("abc")
    assert vocabulary.decode(vocabulary.encode(texts).take(np.arange(len(texts)), 7)) == texts


@pytest.mark.parametrize("texts", [["ță"], [unicodedata.normalize("NFD", "ță")], ["é", "e\u0301"], ["\u0958"]])
def test_the_training_spelling_comes_back(texts):
    vocabulary = Vocabulary(spelling=normal_form_of(texts))
    assert [vocabulary.outer(vocabulary.inner(text)) for text in texts] == texts


def test_marks_say_what_a_form_did_at_each_letter():
    examples, vocabulary = examples_of([Row("regar", "riego", "V")])
    marks = examples.marks.take(np.array([0]), 6)[0]
    assert (marks[:, 0] >= CONFIG.letters).tolist() == [False, False, False, True, True, False]
    assert vocabulary.decode(marks % CONFIG.letters) == ["", "i", "", "o", "", ""]


@given(st.text("abc", min_size=1, max_size=7), st.text("abc", min_size=1, max_size=7), st.booleans())
def test_a_copied_letter_is_the_same_in_lemma_and_form(lemma, form, mirrored):
    examples, _ = examples_of([Row(lemma, form, "V")], mirrored)
    *places, end = examples.copied.flat.tolist()
    order = -1 if mirrored else 1
    assert end == len(form) + 1
    assert all(
        form[::order][place - 1] == letter for letter, place in zip(lemma[::order], places, strict=True) if place
    )


@given(st.integers(0, 1000), st.booleans())
def test_a_made_up_stem_keeps_the_affixes_and_the_marks_in_place(seed, mirrored):
    rows = [Row(f"{stem}XY", f"P{stem}Z", "V") for stem in ["bakalaba", "kalab", "labakk", "abla"]]
    examples, vocabulary = examples_of(rows, mirrored)
    chosen = np.arange(4)
    batch = examples.inputs(chosen, 1) | examples.evidence(chosen[:, None], 1)
    batch["target"] = examples.target.take(chosen, 16)
    Stems(examples).swap(batch, examples.copied.take(chosen, 12), 1.0, np.random.default_rng(seed))
    lemmas, forms = (
        [text[:: examples.order] for text in vocabulary.decode(batch[name])] for name in ("source", "target")
    )
    assert forms == [f"P{lemma.removesuffix('XY')}Z" for lemma in lemmas]
    if not mirrored:
        again = Examples([Row(*pair, "V") for pair in zip(lemmas, forms, strict=True)], vocabulary, CONFIG, False)
        spotless = [row for row, lemma in enumerate(lemmas) if "X" not in lemma[:-2]]
        np.testing.assert_array_equal(batch["marks"][spotless, 0], again.marks.take(chosen, 12)[spotless])


def test_stems_do_change():
    examples, vocabulary = examples_of([Row(stem, stem + "s", "V") for stem in ["bakalaba", "kalabak"] * 10])
    chosen = np.arange(20)
    batch = examples.inputs(chosen, 1) | {"target": examples.target.take(chosen, 16)}
    Stems(examples).swap(batch, examples.copied.take(chosen, 12), 1.0, np.random.default_rng(0))
    assert len(set(vocabulary.decode(batch["source"]))) > 8


def test_training_never_shows_the_wanted_slot_or_another_lemma(toy):
    rows = [
        *toy.train,
        *(row._replace(form=row.form + "x", tags=";".join(row.tags.split(";")[::-1])) for row in toy.train),
    ]
    examples, _ = examples_of(rows)
    known = KnownFormSampler(Tables(examples), [], [], 0).choose(np.arange(len(rows)), np.random.default_rng(0))
    pairs = [
        (row, rows[other]) for row, others in zip(rows, known, strict=True) for other in others if other != NO_FORM
    ]
    assert len(pairs) > len(rows) / 2
    assert all(a.lemma == b.lemma and set(a.tags.split(";")) != set(b.tags.split(";")) for a, b in pairs)


def test_training_mostly_shows_the_slots_that_dev_is_given(toy):
    examples, _ = examples_of(toy.train)
    given, asked = ([row for row in toy.dev if (row.tags == "V;PRS;1") == side] for side in (True, False))
    sampler = KnownFormSampler(Tables(examples), asked * 3, given * 3, 0)
    known = sampler.choose(np.arange(len(toy.train)), np.random.default_rng(0))
    others = [any(toy.train[other].tags != "V;PRS;1" for other in seen if other != NO_FORM) for seen in known]
    assert 0.1 < np.mean(others) < 0.3


def test_training_on_tables_reads_known_forms_whatever_dev_has(toy):
    assert worth_reading(toy.train, toy.dev, []) == 2
    assert worth_reading(toy.train[::3], toy.dev, []) == 0
    examples, _ = examples_of(toy.train)
    known = KnownFormSampler(Tables(examples), toy.dev, [], 0).choose(np.arange(240), np.random.default_rng(0))
    assert 0.1 < (known != NO_FORM).any(1).mean() < 0.4


@pytest.mark.parametrize("stage", ["only", "joint", "tuning"])
def test_setting_a_default_changes_no_stage(stage):
    def chosen(settings, stage):
        return recipe.choose("inflection", recipe.Needs(), recipe.Amounts(1000), "standard", settings, stage)

    defaults = {name: str(value) for name, value in asdict(chosen({}, "only")).items()}
    assert chosen(defaults, stage) == chosen({}, stage)
    assert chosen({"rate": "0.006"}, stage).rate == (0.001 if stage == "tuning" else 0.006)


@given(st.lists(st.tuples(st.integers(0, 250), st.integers(0, 250)), min_size=1, max_size=30))
def test_every_row_gets_one_rung_that_holds_it(lengths):
    source, target = np.array(lengths).T
    groups = group_by_length(source, target, 10, 100)
    assert sorted(np.concatenate(list(groups.values()))) == list(range(len(lengths)))
    assert all((np.array(lengths)[rows] < RUNGS[rung]).all() for rung, rows in groups.items())


def test_one_long_word_does_not_pad_the_others():
    lengths = np.array([9] * 1000 + [240])
    assert {rung: len(rows) for rung, rows in group_by_length(lengths, lengths, 1, 2000).items()} == {1: 1000, 8: 1}


def test_rows_are_trained_on_about_equally_often():
    lengths = np.array([5] * 640 + [30] * 320)
    schedule = Schedule(lengths, lengths, 3000, 32, np.random.default_rng(1))
    counts = np.bincount(np.concatenate([schedule.rows(step) for step in range(3000)]))
    assert 95 <= counts.min() <= counts.max() <= 105


def test_held_out_rows_are_whole_lemmas_and_single_cells(toy):
    train, dev = hold_out(toy.train, 0.2)
    assert sorted(train + dev) == sorted(toy.train)
    assert len(dev) == 48
    assert 20 <= sum(row.lemma in {other.lemma for other in train} for row in dev) <= 24
    assert hold_out(toy.train[:30], 0.2) == (toy.train[:30], [])


@pytest.mark.parametrize(
    ("key", "value"), [("steps", "0"), ("dropout", "1"), ("members", "1000"), ("step", "5"), ("heads", "2")]
)
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(ReinflectError, match=key):
        recipe.choose("inflection", recipe.Needs(), recipe.Amounts(100), "standard", {key: value})


def test_ranking_learns_to_trust_the_clue_that_is_right():
    names = list(clues.DEFAULT.weights)
    table = np.zeros((3, len(names)))
    table[0, names.index("ending")] = table[2, names.index("other")] = 1
    table[0, names.index("rightward")] = -5
    right = [np.array([True, False])] * 800 + [np.array([False, True])] * 100 + [np.array([False, False])] * 100
    assert np.argmax(clues.ranker({}).probabilities([table])) == 1
    fitted = clues.DEFAULT.fitted([table] * 1000, right, clues.PULL)
    assert fitted.probabilities([table, table]) == [pytest.approx([0.8, 0.1], abs=0.02)] * 2


def test_a_repeated_row_is_shown_once_among_the_known_forms():
    table = [Row("ab", "ab" + ending, f"N;{ending.upper()}") for ending in "xyz"]
    vocabulary = Vocabulary().grown("", ["abxyz"], [row.tags for row in table])
    examples = Examples(table, vocabulary, Config("transducer", 128, 8, 8, 32, 64, evidence=4), mirrored=False)
    sampler = KnownFormSampler(Tables(examples), table, [], blind=0)
    arrays = AugmentedRows(examples, np.arange(30) % 3, sampler, hide=0, hallucinate=0)
    batch = arrays(0, np.arange(30), np.random.default_rng(1))
    assert vocabulary.decode(batch["target"]) == ["abx", "aby", "abz"] * 10
    assert batch["known"].sum(1).max() == 2


def test_other_languages_shorten_the_joint_stage_and_the_same_language_does_not():
    def steps(foreign):
        return recipe.choose(
            "inflection", recipe.Needs(), recipe.Amounts(10_000, foreign=foreign), "standard", {}, "joint"
        ).steps

    assert (steps(0), steps(8000)) == (7000, pytest.approx(2240, abs=1))
