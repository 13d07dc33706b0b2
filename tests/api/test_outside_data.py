"""Word lists and related languages reach the system, or are refused."""

from dataclasses import dataclass, field, replace

import pytest

import reinflect
from reinflect import ReinflectError, Row
from reinflect.api.relatives import Relative
from reinflect.core.tags import with_language
from reinflect.system import Guess

ROWS = [Row("gato", "gatos", "N;PL"), Row("flor", "flores", "N;PL")]


@dataclass
class Plurals:
    """Adds -es if its word list has that form, and else -s."""

    words: dict = field(default_factory=dict)
    extra: list = field(default_factory=list)

    @classmethod
    def fit(cls, data, options):
        return cls(dict(data.words), list(data.extra))

    def with_words(self, words):
        return replace(self, words=self.words | words)

    def predict(self, rows, known=(), nbest=1):
        return [[Guess(lemma + ("es" if f"{lemma}es" in self.words else "s"), 1.0)] for lemma, _, _ in rows]


@pytest.fixture
def plurals(monkeypatch):
    monkeypatch.setattr("reinflect.api.training.find_system", lambda name: Plurals)


def test_training_takes_a_text_a_list_or_counts(plurals, tmp_path):
    (tmp_path / "text.txt").write_text("Dos mares, y otros mares.")
    for words in (tmp_path / "text.txt", ["mares", "mares"], {"mares": 2}):
        model = reinflect.train(ROWS, words=words)
        assert (model.system.words["mares"], model.inflect("mar", "N;PL").form) == (2, "mares")
    with pytest.raises(ReinflectError, match="not 'mares' with 'two'"):
        reinflect.train(ROWS, words={"mares": "two"})


def test_predict_adds_a_list_to_the_models_own(plurals, cli, tmp_path, monkeypatch):
    model = reinflect.train(ROWS, words=["soles"])
    monkeypatch.setattr("reinflect.api.loading.open_model", lambda path, system: (model.system, model.contents))
    (tmp_path / "words.txt").write_text("mares\t3\n")
    out = cli("predict", "spa", "-", "--words", tmp_path / "words.txt", stdin="mar\tN;PL\nsol\tN;PL\n").out
    assert out == "mar\tmares\tN;PL\nsol\tsoles\tN;PL\n"


def test_relatives_help_and_stay_out_of_the_dictionary(plurals, monkeypatch):
    asked = []

    def find_relatives(rows, language, *, held_out, besides):
        asked.append((rows, language, list(held_out), besides - {""}))
        return [Relative("por", "conll2018/portuguese/high", 0.9, [Row("cão", "cães", "N;PL")], 0)]

    monkeypatch.setattr("reinflect.api.relatives.find_relatives", find_relatives)
    model = reinflect.train(ROWS[:1], dev=ROWS[1:], also={"ita": [Row("re", "re", "N;PL")]}, related="es")
    assert asked == [(ROWS[:1], "es", ROWS[1:], {"spa", "ita"})]
    assert model.system.extra[-1] == Row("cão", "cães", with_language("N;PL", "por"))
    assert list(model.attested()) == ROWS[:1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": "affix", "words": ["mares"]}, "cannot use a word list"),
        ({"system": "affix", "related": True}, "--related would do nothing"),
        ({"hyphenation": True, "words": ["mares"]}, "--words is for inflection"),
        ({"related": "elvish"}, "no 'elvish'"),
    ],
)
def test_what_training_would_leave_unused_is_refused(options, message):
    with pytest.raises(ReinflectError, match=message):
        reinflect.train(ROWS, **options)


def test_a_model_that_cannot_use_a_list_refuses_it(affix_file):
    with pytest.raises(ReinflectError, match="cannot use a word list"):
        reinflect.load(affix_file, words=["mares"])
