import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.baselines.affix import Affix
from reinflect.catalog.tasks import find_task
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import with_language
from reinflect.evaluation.scoring import evaluate
from reinflect.system import Dataset, Guess, Options

PAST = "walk walked, jump jumped, call called, bake baked, cry cried, try tried, play played, sing sang"


def fit(pairs, **more):
    return Affix.fit(Dataset(train=[Row(*pair.split(), "V;PST") for pair in pairs.split(",")], **more), Options())


def best(system, lemma, tags="V;PST"):
    return system.predict([Row(lemma, "", tags)])[0][0].form


@pytest.mark.parametrize(
    ("pairs", "lemma", "form"),
    [
        (PAST, "fry", "fried"),
        (PAST, "stay", "stayed"),  # the longest match beats the more frequent
        (PAST, "ring", "rang"),
        ("ba bas, ca cas, da daen", "fa", "fas"),  # then the more frequent
        ("ba bas, da daen", "fa", "faen"),  # then the longer result
        ("ba gebates, ca gecates, da dates", "fa", "gefates"),  # then the most frequent prefix rule
        ("soma ninasoma, sema ninasema, imba naimba", "simama", "ninasimama"),
        ("soma ninasoma, sema ninasema, imba naimba", "iba", "naiba"),
    ],
)
def test_the_baseline_rules(pairs, lemma, form):
    assert best(fit(pairs), lemma) == form


def test_slots_are_sets_of_features_and_an_unseen_one_gives_the_lemma():
    assert best(fit(PAST), "fry", "PST;V") == "fried"
    assert fit(PAST).predict([Row("fry", "", "V;PRS")], nbest=3) == [[Guess("fry", 0.0)]]


def test_further_guesses_come_from_shorter_tails():
    [guesses] = fit(PAST).predict([Row("fry", "", "V;PST")], nbest=2)
    assert [guess.form for guess in guesses] == ["fried", "fryed"]


def test_a_score_is_the_logarithm_of_the_guess_s_probability():
    system = fit("machen gemacht, lachen gelacht, suchen sucht, riechen gerochen")
    [guesses] = system.predict([Row("kochen", "", "V;PST")], nbest=4)
    *scores, absurd = system.score([Row("kochen", form, "V;PST") for form in [*dict(guesses), "xyz"]])
    assert scores == pytest.approx([math.log(guess.probability) for guess in guesses])
    assert absurd < min(scores)


words = st.text("abc -", min_size=1, max_size=6)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=8), words)
def test_guesses_are_distinct_ranked_and_start_with_the_single_best(pairs, lemma):
    system = Affix.fit(Dataset(train=[Row(*pair, "X") for pair in pairs]), Options())
    [guesses] = system.predict([Row(lemma, "", "X")], nbest=4)
    forms, probabilities = zip(*guesses, strict=True)
    assert len(set(forms)) == len(forms) <= 4
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1 + 1e-9
    assert forms[0] == best(system, lemma, "X")


def test_outside_rows_count_in_the_task_s_own_language_only():
    extra = [Row("go", "went", with_language("V;PST", "eng")), Row("do", "deed", with_language("V;PST", "nld"))]
    system = fit(PAST, extra=extra, language="eng")
    assert best(system, "undergo") == "underwent"
    assert best(system, "do") != "deed"


def test_a_saved_model_answers_the_same(tmp_path):
    system, rows = fit("soma ninasoma, imba naimba"), [Row("iba", "", "V;PST")]
    system.save(tmp_path / "model")
    assert Affix.load(tmp_path / "model").predict(rows, nbest=3) == system.predict(rows, nbest=3)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (Dataset(train=[Row("ab", "a-b", "")], kind="hyphenation"), Options(), "does inflection only"),
        (Dataset(train=[Row("a", "", "V")]), Options(), "no rows with a form"),
        (Dataset(train=[Row("a", "b", "V")]), Options(settings={"steps": "3"}), "Unknown setting 'steps'"),
        (Dataset(train=[Row("a", "b", "V")]), Options(start="model"), "cannot continue"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ReinflectError, match=message):
        Affix.fit(data, options)


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("conll2017/romanian", (44.8, 69.4, 79.8)),
        ("conll2017/spanish", (57.1, 84.7, 90.7)),
        ("conll2017-task2/romanian", (14.2, 61.54, 78.99)),
        ("conll2017-task2/spanish", (None, 92.18, 93.58)),  # at low, exact ties decide 8% of the items
        ("conll2018/romanian", (44.7, 69.3, 79.7)),
        ("conll2018/spanish", (61.8, 86.5, 92.4)),
    ],
)
def test_within_a_point_of_the_published_baseline(mirror, name, published):
    for size, accuracy in zip(("low", "medium", "high"), published, strict=True):
        if accuracy is None:
            continue
        task = find_task(f"{name}/{size}")
        data = task.load()
        guesses = Affix.fit(data.dataset, Options()).predict(data.test)
        rows = [row._replace(form=ranked[0].form) for row, ranked in zip(data.test, guesses, strict=True)]
        scores = evaluate(data.test, rows + data.test_known, rules=task.rules, given=data.test_known)
        assert scores["form_accuracy"] == pytest.approx(accuracy, abs=1), size
