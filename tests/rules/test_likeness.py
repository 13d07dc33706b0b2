from reinflect.core.rows import Row
from reinflect.rules.analogy import Analogy
from reinflect.rules.likeness import Likeness, LikenessClues

TRAIN = [Row("tener", "tuve", "PST"), Row("comer", "comí", "PST"), Row("recordar", "recuerdo", "PRS")]


def clues(lemma, tags, *forms, known=()):
    return Likeness(Analogy(TRAIN).rows).clues(Row(lemma, "", tags), forms, known)


def test_a_compound_rhymes_with_the_word_that_changes_like_it():
    irregular, regular = clues("detener", "PST", "detuve", "detení")
    assert (irregular.rhyme, regular.rhyme) == (5 / 3, 2 / 3)
    assert (irregular.seen_end, regular.seen_end) == (4 / 3, 1 / 3)


def test_a_stem_that_training_shows_in_another_word():
    assert [own.seen_stem for own in clues("recordé", "PRS", "recuerda", "recorde")] == [True, False]


def test_runs_of_letters_are_odd_unless_the_slot_or_the_lemmas_own_forms_have_them():
    (alone,) = clues("saber", "PST", "supe")
    (beside,) = clues("saber", "PST", "supe", known=[Row("saber", "supo", "PST;3")])
    assert (alone.odd_runs, alone.odd_in_slot, beside.odd_in_slot) == (4, 2, 1)


def test_without_training_words_there_are_no_clues():
    assert Likeness({}).clues(Row("saber", "", "PST"), ["supe"], ()) == [LikenessClues()]
