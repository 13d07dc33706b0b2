import json

import pytest

from reinflect import Model, Row
from reinflect.api.prediction import predict_file


@pytest.fixture
def write(tmp_path):
    def write(text, name="rows.tsv"):
        (tmp_path / name).write_text(text.replace("|", "\t"), encoding="utf-8")
        return tmp_path / name

    return write


def test_inflect_prints_a_form_a_table_or_json(cli, toy_file, write):
    assert cli("inflect", toy_file, "bailar", "v;prs;1;sg") == (0, "bailo\n", "")
    assert "bailase / bailara" in cli("inflect", toy_file, "bailar").out
    overrides = write("bailar|baylo|V;PRS;1;SG\n")
    table = cli("inflect", toy_file, "bailar", "--overrides", overrides, "--given", "V;PRS;2;SG=bailás", "--json").out
    assert [(cell["form"], cell["source"]) for cell in json.loads(table)[:3]] == [
        ("baylo", "override"),
        ("bailás", "given"),
        ("bailes", "network"),
    ]


def test_analyze_prints_readings(cli, toy_file):
    assert cli("analyze", toy_file, "estoy").out == "estar\tV;PRS;1;SG\t1.000\tdictionary\n"
    assert json.loads(cli("analyze", toy_file, "bailo", "--json").out)[0]["lemma"] == "bailar"
    assert cli("analyze", toy_file, "xyz") == (0, "", "Warning: The model generates 'xyz' from no lemma.\n")


def test_analyze_says_when_it_guesses(cli, toy_file):
    assert cli("analyze", toy_file, "estoy").err == ""
    assert cli("analyze", toy_file, "bailo").err == "Warning: The dictionary has no 'bailo', so its lemma is a guess.\n"


def test_hyphenate_takes_words_or_standard_input(cli, toy_file, write):
    assert cli("hyphenate", toy_file, "oía", "să facem").out == "o-í-a\nsă fa-cem\n"
    assert cli("hyphenate", toy_file, stdin="Casa, 1.\r\n\ncama").out == "Ca-sa, 1.\n\nca-ma\n"
    assert cli("hyphenate", toy_file, "aéreo", "--margins", 2, 2, "--mark", "soft").out == "aé\u00adreo\n"
    assert cli("hyphenate", toy_file, "casa", "--overrides", write("cas-a\n")).out == "cas-a\n"


@pytest.mark.parametrize(
    ("rows", "predicted"),
    [
        ("bailar|LEAK|SG;1;PRS;V\n", "bailar|bailo|SG;1;PRS;V\n"),
        ("bailar|V;PRS;1;SG\nbailar|V;PRS;1;SG\n", "bailar|bailo|V;PRS;1;SG\n" * 2),
        ("bailar|V;PRS;1;SG|LEAK\n", "bailar|V;PRS;1;SG|bailo\n"),
        ('none|N;PL\nNA|N;PL\n"ok|N;PL\n', 'none|none|N;PL\nNA|NA|N;PL\n"ok|"ok|N;PL\n'),
        ("kedi|N;DAT(PL;PSS(1,SG))|kedilerime\n", "kedi|N;DAT(PL;PSS(1,SG))|kedi\n"),
    ],
)
def test_predict_keeps_order_layout_lemma_and_tags(cli, affix_file, write, rows, predicted):
    status, out, _ = cli("predict", affix_file, write(rows))
    assert (status, out.replace("\t", "|")) == (0, predicted)


def test_predict_with_a_ready_model_answers_as_inflect_does(cli, toy_file, write):
    rows = "Estar|v;neg;imp\nlavarse|V;PRS;1;SG\nfată|N;DAT;SG;DEF\nbailar|V;PRS;1;SG\n"
    status, out, err = cli(
        "predict", toy_file, "-", "--overrides", write("bailar|baylo|V;PRS;1;SG"), stdin=rows.replace("|", "\t")
    )
    assert (status, [line.split("\t")[1] for line in out.splitlines()]) == (0, ["No estés", "", "fetei", "baylo"])
    assert "without a form: 1.\n  standard input:2: Use the lemma 'lavar'" in err
    ranked = cli("predict", toy_file, write("nevar|V;PRS;2;SG\n"), "--nbest", 3).out
    assert ranked == "nevar\tnievas\tV;PRS;2;SG\t1\t1\nnevar\tnevás\tV;PRS;2;SG\t2\t1\n"


def test_a_ready_model_answers_the_other_rows_and_names_those_with_unknown_features(cli, toy_file, write):
    status, out, err = cli("predict", toy_file, write("bailar|V;FUT;1;SG\nbailar|V;PRS;1;SG\n"))
    assert (status, out) == (2, "bailar\t\tV;FUT;1;SG\nbailar\tbailo\tV;PRS;1;SG\n")
    assert "rows.tsv:1: The model knows no feature 'FUT'" in err


def test_predict_replaces_only_its_own_output_unless_forced(cli, toy_file, write):
    output, rows = write("earlier", "out.tsv"), write("bailar|V;PRS;1;SG\n")
    assert (cli("predict", toy_file, rows, "-o", output).status, output.read_text()) == (2, "earlier")
    assert cli("predict", toy_file, rows, "-o", output, "--force").status == 0
    assert cli("predict", toy_file, rows, "-o", output).status == 0
    assert output.read_text() == "bailar\tbailo\tV;PRS;1;SG\n"


def test_predict_keeps_a_sheets_forms_and_writes_csv_where_that_is_asked_for(cli, affix_file, write):
    sheet = write("lemma,V;PRS;1;SG,V;PRS;2;SG\nbailar,,bailás\n", "verbs.csv")
    assert cli("predict", affix_file, sheet, "-o", sheet.with_name("out.csv")).status == 0
    assert sheet.with_name("out.csv").read_text("utf-8-sig").splitlines()[1].startswith("bailar,bailo,bailás")
    assert cli("predict", affix_file, write("=ka|N;PL\n"), "-o", sheet.with_name("q.csv")).status == 0
    assert sheet.with_name("q.csv").read_text("utf-8-sig").splitlines()[-1] == "'=ka,'=ka,N;PL"


def test_a_trained_model_counts_unseen_features_once_and_answers(make_system, write, capsys, caplog):
    predict_file(Model(make_system()), write("a|V;FUT;1;SG\nb|V;FUT;DU\nbailar|V;PRS;1;SG\n"))
    assert len(capsys.readouterr().out.splitlines()) == 3
    assert caplog.messages == [
        "Rows with features unseen in training, answered all the same: 2. The features: FUT (2), DU (1)."
    ]


def test_a_table_is_not_cut_between_two_batches(make_system, write, monkeypatch):
    monkeypatch.setattr("reinflect.core.batches.BATCH", 2)
    system = make_system()
    pairs = [("bar", "V;PRS;1;SG"), ("car", "V;PRS;1;SG"), ("car", "V;PRS;2;SG"), ("dar", "V;PRS;1;SG")]
    Model(system).inflect_many(pairs)
    predict_file(Model(system), write("".join(f"{lemma}||{tags}\n" for lemma, tags in pairs)))
    assert [[row.lemma for row in rows] for rows, _ in system.calls] == [["bar", "car", "car"], ["dar"]] * 2


def test_a_guess_has_no_space_at_its_ends(make_system):
    model = Model(make_system([Row("machen", "machen auf", "V;SEP"), Row("aufmachen", "machen ", "V;NFIN")]))
    assert model.system.predict([Row("aufbölken", "", "V;NFIN")])[0][0].form == "bölken "
    assert model.predict([Row("aufbölken", "", "V;NFIN")])[0][0].form == "bölken"
    assert model.inflect("aufbölken", "V;NFIN").form == "bölken"


def test_predict_works_a_batch_at_a_time_with_only_its_evidence(make_system, write, monkeypatch):
    monkeypatch.setattr("reinflect.core.batches.BATCH", 2)
    system, known = make_system(), [Row("car", "cas", "V;PRS;2;SG")]
    predict_file(Model(system), write("".join(f"{letter}ar|LEAK|V;PRS;1;SG\n" for letter in "abc")), known=known)
    assert [(len(rows), given) for rows, given in system.calls] == [(2, []), (1, known)]
    assert not any(row.form for rows, _ in system.calls for row in rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inflect nowhere gato", "no model file nowhere"),
        ("inflect {rows} gato", "rows.tsv is not a model file"),
        ("inflect {model} gato N --pos N", "either it or TAGS"),
        ("inflect {model} gato --given gatos", "TAGS=FORM"),
        ("inflect {model} gato N --overrides {bad}", "bad.tsv:2"),
        ("hyphenate {model} gato", "does not hyphenate"),
        ("predict {model} {bad}", "bad.tsv:2"),
        ("predict {model} {rows} -o {rows}", "would replace the input"),
        ("predict {model} {rows} -o {model}", "would replace the input"),
        ("predict {model} - --known -", "only once"),
        ("train {bad} -o {out}", "bad.tsv:2"),
        ("train {rows} -o {out} --set rate=0.003 --set rate=0.01", "gives rate twice"),
        ("train {rows} -o {out} --language spa", "--language is for --related"),
        ("train {rows} -o {rows}", "would replace the input"),
        ("train spa={rows} -o {rows}", "would replace the input"),
        ("train spa={rows} {rows} -o {out}", "to every file"),
        ("train spa={rows} --dev {rows} -o {out}", "one of the training codes (spa)"),
        ("train {covered} -o {out}", "no row with a form"),
        ("train {rows} --from nowhere -o {out}", "no model file nowhere"),
        ("train {rows} --from {model} -o {out}", "not a network"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(cli, affix_file, write, tmp_path, arguments, message):
    paths = {
        "model": affix_file,
        "rows": write("gato|gatos|N;PL\n"),
        "bad": write("gato|gatos|N;PL\n|cats|N;PL\n", "bad.tsv"),
        "covered": write("gato|N;PL\n", "covered.tsv"),
    }
    status, out, err = cli(*(argument.format(out=tmp_path / "out", **paths) for argument in arguments.split()))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert set(tmp_path.iterdir()) == set(paths.values())
