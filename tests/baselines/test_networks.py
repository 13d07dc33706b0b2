import itertools
import json
import math
from pathlib import Path

import pytest

from reinflect.baselines.suffix_lstm import DEFAULTS, SuffixLstm
from reinflect.baselines.window import Window
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, hyphenated
from reinflect.system import Dataset, Guess, Options

SYLLABLES = ["".join(letters) for letters in itertools.product("bdlmt", "aou")]
STEMS = [first + second + "n" for first, second in itertools.product(SYLLABLES, repeat=2)]


def table(stem):
    return [
        Row(stem + "ar", stem + "o", "V;1"),
        Row(stem + "ir", stem + "esc", "V;1"),
        Row(stem + "ar", stem + "aras", "V;2"),
        Row(stem + "ir", stem + "irs", "V;2"),
    ]


@pytest.fixture(scope="module")
def lstm():
    data = Dataset(train=[row for stem in STEMS for row in table(stem)])
    return SuffixLstm.fit(data, Options(settings={"steps": "150", "hidden": "16", "batch": "32"}))


@pytest.fixture(scope="module")
def window():
    words = [hyphenated("-".join(parts)) for parts in itertools.product([*SYLLABLES[::2], "tan"], repeat=3)]
    return Window.fit(Dataset(train=words, kind="hyphenation"), Options(settings={"steps": "200", "hidden": "16"}))


def test_each_slot_s_network_inflects_unseen_lemmas(lstm):
    rows = table("mutodun") + table("ωmun")
    assert [ranked[0].form for ranked in lstm.predict(rows)] == [row.form for row in rows]
    assert lstm.predict([Row("batar", "", "V;3")]) == [[Guess("batar", 0.0)]]
    assert lstm.predict([]) == []


def test_beam_search_and_scoring_agree(lstm):
    [guesses] = lstm.predict([Row("mutodunar", "", "1;V")], nbest=3)
    *scores, uncut = lstm.score([Row("mutodunar", form, "V;1") for form in [*dict(guesses), "x"]])
    assert len(guesses) == 3
    assert scores[0] == pytest.approx(math.log(guesses[0].probability), abs=1e-3)
    assert scores[0] > max(scores[1:]) > uncut


def test_the_window_splits_unseen_words_and_keeps_their_letters(window):
    forms = ["ba-tan-do-lu-ta", "b", "tan-tan-tan-ba"]
    assert [ranked[0].form for ranked in window.predict([hyphenated(form) for form in forms])] == forms
    assert window.predict([Row("ωβa", "", "")])[0][0].form.replace("-", "") == "ωβa"
    assert window.predict([]) == []


def test_the_window_ranks_every_split(window):
    [guesses] = window.predict([Row("bado", "", "")], nbest=20)
    assert len(dict(guesses)) == 8
    assert guesses[0].form == "ba-do"
    assert sum(dict(guesses).values()) == pytest.approx(1)


@pytest.mark.parametrize("name", ["lstm", "window"])
def test_a_saved_model_answers_the_same(request, tmp_path, name):
    system, rows = request.getfixturevalue(name), table("badon")
    system.save(tmp_path / "model")
    assert type(system).load(tmp_path / "model").predict(rows, nbest=2) == system.predict(rows, nbest=2)


@pytest.mark.parametrize(("system", "name"), [(SuffixLstm, "suffix-lstm"), (Window, "window")])
def test_a_model_of_format_1_answers_as_its_release_did(system, name):
    stored = Path(__file__).parent / "stored"
    model = system.load(stored / f"{name}.safetensors")
    for row, guesses in json.loads((stored / f"{name}.json").read_bytes()):
        assert model.predict([Row(*row)], nbest=2) == [[(form, pytest.approx(p, abs=1e-4)) for form, p in guesses]]


def test_effort_scales_the_steps_unless_they_are_set():
    assert DEFAULTS.chosen(Options(effort="best")).steps == 4 * DEFAULTS.steps
    assert DEFAULTS.chosen(Options(effort="best", settings={"steps": "7"})).steps == 7


@pytest.mark.parametrize(
    ("system", "data", "settings", "message"),
    [
        (Window, Dataset(train=table("ban")), {}, "does hyphenation only"),
        (Window, Dataset(train=[hyphenated("a")], kind="hyphenation"), {}, "two letters"),
        (SuffixLstm, Dataset(train=[hyphenated("a-b")], kind="hyphenation"), {}, "does inflection only"),
        (SuffixLstm, Dataset(train=table("ban")), {"steps": "0"}, "steps must be over 0"),
        (SuffixLstm, Dataset(train=[Row("a", "b", f"S{n}") for n in range(257)]), {}, "up to 256; this task has 257"),
        (SuffixLstm, Dataset(train=[Row("a", "b", f"S{n}") for n in range(9)]), {"hidden": "1024"}, "lower hidden"),
    ],
)
def test_refusals(system, data, settings, message):
    with pytest.raises(ReinflectError, match=message):
        system.fit(data, Options(settings=settings))
