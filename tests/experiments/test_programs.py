import json
import sys
from pathlib import Path

import numpy as np
import pytest

import reinflect
from reinflect.baselines.program import program_digest, program_system
from reinflect.baselines.storage import write_model
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.system import Dataset, Options

SCRIPT = """import pathlib, sys
mode, model, data, *rest = sys.argv[1:]
stored = pathlib.Path(model, "deep", "suffix")
rows = [line.split("\\t") for line in open(data, encoding="utf-8").read().splitlines()]
if mode == "train":
    stored.parent.mkdir()
    stored.write_text(rest[0] or rows[0][1].removeprefix(rows[0][0]))
else:
    print(*(row[0] + stored.read_text() for row in rows), sep="\\n")
"""
PYTHON = json.dumps(sys.executable)
PROGRAM = f"""train = [{PYTHON}, "-S", "suffix.py", "train", "{{model}}", "{{train}}", "{{suffix}}"]
predict = [{PYTHON}, "-S", "suffix.py", "predict", "{{model}}", "{{input}}"]
[settings]
suffix = ""
"""
DATA = Dataset(train=[Row("gato", "gatos", "N;PL"), Row("casa", "casas", "N;PL")])
ASKED = [Row("libro", "", "N;PL"), Row("vaso", "", "N;PL")]


@pytest.fixture
def program(folder):
    Path("tool").mkdir()
    Path("tool/suffix.py").write_text(SCRIPT)
    Path("tool/suffix.toml").write_text(PROGRAM)
    return Path("tool/suffix.toml")


def answers(program, text, **settings):
    program.write_text(text)
    system = program_system(program).fit(DATA, Options(settings=settings))
    return [guesses[0].form for guesses in system.predict(ASKED)]


def test_a_program_runs_and_its_model_opens_only_by_name(cli, program):
    assert cli("run", "toy.toml", "--system", program).out.splitlines()[1].split()[1:4] == [str(program), "1", "75.00"]
    model = "runs/toy/nouns/tool.suffix/seed-1"
    assert "--system" in cli("inflect", model, "mapa", "N;PL").err
    assert reinflect.load(model, system=str(program)).inflect("mapa", "N;PL").form == "mapas"


def test_a_value_stays_text(program):
    assert answers(program, PROGRAM, suffix="; $(id) {seed}") == ["libro; $(id) {seed}", "vaso; $(id) {seed}"]


def test_a_program_may_only_predict_and_write_whole_rows(program):
    text = """columns = ["lemma", "tags", "form"]
    predict = ["sh", "-c", "cut -f3 $0 | paste -d '' $1 - > $2", "{train}", "{input}", "{output}"]"""
    assert answers(program, text) == ["gatos", "casas"]


def test_dev_rows_are_held_out_for_a_program_that_needs_them(program):
    text = """predict = "sh -c 'cat $0 $1 | cut -f1' {train} {dev} {input}" """
    assert sorted(answers(program, text)) == ["casa", "gato"]


def test_the_digest_covers_the_files_of_the_program(program):
    program.write_text('code = ["lib/**/*.py"]\n' + PROGRAM)
    Path("tool/lib").mkdir()
    digests = []
    for file in ("lib/a.py", "lib/b.py", "suffix.py", "notes.txt"):
        Path("tool", file).write_text("# changed")
        digests.append(program_digest(program))
    assert len(set(digests[:3])) == 3 and digests[3] == digests[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("predict = cat", "not valid TOML"),
        ('predikt = "cat {input}"', "Did you mean 'predict'"),
        ('predict = "cat"', "needs a command 'predict' with {input}"),
        ('predict = "cat {input} {modle}"', "Did you mean 'model'"),
        ('train = "cat {input}"\npredict = "cat {input}"', "the command 'train' has {input}"),
        ('predict = "cat {input} > {output}"', "no shell runs it"),
        ('predict = "cat {input}"\n[settings]\nrate = 1', "no command has {rate}"),
        ('[settings]\npredict = "cat {input}"', "belongs above the line [settings]"),
        ('predict = "no-such-program {input}"', "cannot start no-such-program"),
        ('predict = "cat {input} absent"', "ended with status 1.\ncat: absent"),
        ('predict = "head -n 1 {input}"', "wrote 1 lines for 2 rows"),
        ('predict = "sort -r {input}"', "Expected the form of libro N;PL"),
        ('predict = "true {input} {output}"', "must write UTF-8 text to {output}"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(program, text, message):
    with pytest.raises(ReinflectError, match=r"suffix\.toml") as raised:
        answers(program, text)
    assert message in str(raised.value)


def test_settings_are_checked_by_the_type_of_their_defaults(program):
    program.write_text('predict = "cat {input} {epochs} {fast}"\n[settings]\nepochs = 3\nfast = false')
    system = program_system(program)
    assert system.file.settings({"fast": "1"}) == {"epochs": "3", "fast": "true"}
    for settings, message in (({"epochs": "2.5"}, "whole number"), ({"epoch": "2"}, "Did you mean 'epochs'")):
        with pytest.raises(ReinflectError, match=message):
            system.check_settings("inflection", settings)


@pytest.mark.parametrize("name", ["../out", "/tmp/out", "model\\..\\..\\out"])
def test_a_model_with_a_path_outside_its_folder_is_refused(program, name):
    content = {"values": {"seed": 1, "effort": "quick", "language": ""}, "slots": []}
    write_model(Path("model"), "program:suffix", content, {name: np.zeros(1, np.uint8)})
    with pytest.raises(ReinflectError, match="damaged"):
        program_system(program).load(Path("model"))
