import sys

import pytest

from reinflect.baselines import randft
from reinflect.baselines.randft import RandFT
from reinflect.baselines.spanish_rules import Pattern, cell_of
from reinflect.catalog.tasks import find_task
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.system import Dataset, Guess, Options

FIRST = "V;IND;PRS;1;SG"
MADE_UP_RULES = """header
ar,ANY,ANY,1,0,0,0,o,ANY,ANY,ANY,ANY
ar,ANY,ANY,3,1,1,1,aran,asen,ANY,ANY,ANY
ar,br,e,1,0,0,0,bro,ANY,ie,ANY,ANY
ar,br,e,3,1,1,1,braran,brasen,e,ANY,ANY
ar,est,NULL,1,0,0,0,estoy,ANY,ANY,ANY,ANY
"""
TRAIN = [Row("quebrar", "quiebro", FIRST), Row("celebrar", "celebro", FIRST), Row("restar", "resto", FIRST)]


@pytest.fixture
def fit(tmp_path, monkeypatch):
    (tmp_path / "rules.csv").write_text(MADE_UP_RULES)
    monkeypatch.setattr(randft, "fetch", lambda remote: tmp_path / "rules.csv")
    return lambda **settings: RandFT.fit(Dataset(train=TRAIN, language="spa"), Options(settings=settings))


def forms(system, verb, tags=FIRST):
    return [guess.form for guess in system.predict([Row(verb, "", tags)], nbest=5)[0]]


@pytest.mark.parametrize(
    ("pattern", "verb", "parts"),
    [
        ("ar g e", "regar", ("r", "")),
        ("ar ANY o", "contar", ("c", "nt")),
        ("ar ANY o", "colgar", ("c", "lg")),
        ("ar ANY o", "colinar", None),
        ("ir ANY eí", "sonreír", ("sonr", "")),
        ("ir NULL NULL", "ir", ("", "")),
        ("ar d NULL", "nadar", None),
        ("er ANY ANY", "casa", None),
    ],
)
def test_splitting_an_infinitive(pattern, verb, parts):
    assert Pattern(*pattern.split()).split(verb) == parts


@pytest.mark.parametrize(
    ("tags", "cell"),
    [
        ("V;IND;PST;3;PL;PFV", "3130"),
        ("V;POS;IMP;2;PL", "2102"),
        ("V;POS;IMP;3;SG", "3001"),
        ("V.CVB;PRS", "0023"),
        ("V;NEG;IMP;2;SG", ""),
        ("V.PTCP;PST;FEM;SG", ""),
        ("N;PL", ""),
    ],
)
def test_tags_in_the_rows_codes(tags, cell):
    assert cell_of(tags) == cell


def test_training_verbs_choose_the_pattern_unless_turned_off(fit):
    assert forms(fit(), "requebrar") == ["requiebro"]
    assert forms(fit(), "concelebrar") == ["concelebro"]
    assert forms(fit(), "estar") == ["estoy"]
    assert forms(fit(neighbours="0"), "concelebrar") == ["conceliebro"]


def test_variants_come_in_the_order_that_the_tags_ask_for(fit):
    assert forms(fit(), "quebrar", "V;SBJV;PST;3;PL") == ["quebrasen", "quebraran"]
    assert forms(fit(), "quebrar", "V;SBJV;PST;3;PL;LGSPEC1") == ["quebraran", "quebrasen"]


def test_what_the_rows_lack_gives_the_lemma(fit):
    rows = [Row("casa", "", FIRST), Row("restar", "", "V;NEG;IMP;2;SG")]
    assert fit().predict(rows) == [[Guess("casa", 0.0)], [Guess("restar", 0.0)]]


def test_a_saved_model_answers_the_same_and_names_its_data(fit, tmp_path):
    fit().save(tmp_path / "model")
    loaded = RandFT.load(tmp_path / "model")
    assert forms(loaded, "requebrar") + forms(loaded, "concelebrar") == ["requiebro", "concelebro"]
    assert "5 rule rows of cbarrosua/infDataset" in loaded.details["outside_data"]


def test_the_missing_extra_is_named(fit, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    with pytest.raises(ReinflectError, match=r"pip install '\.\[forest\]'"):
        fit()


def test_another_language_exits_2(cli, tmp_path):
    status, out, err = cli("run", "starter/romanian", "--system", "randft", "--out", tmp_path)
    assert status == 2
    assert "Spanish verbs only" in out + err


@pytest.mark.mirror
def test_the_paper_s_examples(mirror):
    system = RandFT.fit(find_task("spanish/verbs").load().dataset, Options())
    verbs = ["contar", "errar", "haber", "hacer", "oler", "ir", "oír", "decir"]
    imperatives = [forms(system, verb, "V;POS;IMP;2;SG")[0] for verb in verbs]
    assert imperatives == ["cuenta", "yerra", "he", "haz", "huele", "ve", "oye", "di"]
    assert forms(system, "regar", "V;SBJV;PST;1;SG;LGSPEC1") == ["regara", "regase"]
    assert forms(system, "yacer") == ["yazco", "yazgo", "yago"]
    assert forms(system, "entreabrir", "V.PTCP;PST") == ["entreabrido"]  # the mistake that the paper reports
