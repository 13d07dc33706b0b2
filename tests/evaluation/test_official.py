import json
import unicodedata

import pytest

from reinflect.core.errors import ReinflectError
from reinflect.evaluation.scoring import evaluate

GOLD = [("țară", "țări", "N;PL"), ("om", "oameni", "N;PL"), ("om", "om", "N;SG")]


def first(form, tags="N;PL"):
    return [("țară", form, tags), *GOLD[1:]]


@pytest.mark.parametrize(
    ("rules", "predicted", "accuracy", "distance"),
    [
        ("conll2018", GOLD[::-1], 100, 0),
        ("conll2018", first("țări", "PL;N"), 66.67, 1.33),  # the tag is a string
        ("conll2018", first("țări "), 66.67, 0.33),
        ("conll2018", first(unicodedata.normalize("NFD", "țări")), 66.67, 1.33),
        ("conll2018", [*GOLD, ("om", "omi", "N;SG")], 66.67, 0.33),  # the last row counts
        ("conll2018", [*GOLD, ("cal", "cai", "N;PL")], 100, 0),
        ("sigmorphon2020-lines", GOLD[:2], pytest.approx(200 / 3), pytest.approx(2 / 3)),
        ("sigmorphon2022", first(unicodedata.normalize("NFD", "țări ")), 100, 0),
        ("sigmorphon2022", first("țări", "V"), 100, 0),  # only the position counts
        ("sigmorphon2022", first("ţări"), 66.667, 0.333),
        ("sigmorphon2023", first(unicodedata.normalize("NFD", "țări")), pytest.approx(200 / 3), pytest.approx(4 / 3)),
        ("sigmorphon2016", [*GOLD, ("om", "omi", "N;SG")], 100, 0),  # the first row counts
        ("sigmorphon2016", GOLD[1:], pytest.approx(200 / 3), 0),  # a missing guess adds no distance
    ],
)
def test_each_edition_has_its_own_rules(rules, predicted, accuracy, distance):
    scores = evaluate(GOLD, predicted, rules=rules)
    assert (scores["form_accuracy"], scores["levenshtein"]) == (accuracy, distance)


def test_repeated_gold_rows():
    gold = [("ser", "fuera", "V"), ("ser", "fuese", "V")]
    assert evaluate(gold, gold[:1], rules="conll2017")["form_accuracy"] == 0
    assert evaluate(gold, gold[1:], rules="conll2017")["form_accuracy"] == 100
    assert evaluate(gold, [gold[0], gold[0]], rules="sigmorphon2022")["form_accuracy"] == 50
    with pytest.raises(ReinflectError, match="two answers for ser V"):
        evaluate(gold, gold, rules="sigmorphon2016")


def test_2016_ranks_repeated_guesses():
    gold = [("ver", "veas", "pos=V"), ("luz", "luces", "pos=N")]
    scores = evaluate(gold, [("ver", "ves", "pos=V"), gold[0]], rules="sigmorphon2016")
    assert (scores["form_accuracy"], scores["mean_reciprocal_rank"]) == (0, 0.25)
    assert scores["normalized_levenshtein"] == 0.125
    assert list(scores["by_pos"]) == ["V"]


def test_2017_tables_must_repeat_the_given_cells():
    scores = evaluate(GOLD, GOLD[:2], rules="conll2017-task2", given=[GOLD[2]])
    assert (scores["items"], scores["form_accuracy"], scores["table_accuracy"]) == (2, 100, 50)
    assert evaluate(GOLD, GOLD, rules="conll2017-task2", given=[GOLD[2]])["table_accuracy"] == 100


@pytest.mark.parametrize(
    ("predicted", "message"), [(GOLD[::-1], "out of the gold's order"), (GOLD[1:], "2 predictions")]
)
def test_2022_refuses_rows_that_do_not_line_up(predicted, message):
    with pytest.raises(ReinflectError, match=message):
        evaluate(GOLD, predicted, rules="sigmorphon2022")


@pytest.mark.parametrize(
    ("rules", "gold", "predicted", "line"),
    [
        ("conll2018", "{}-test", "task1/{}-low-out", ["low:", "macro", "50.00"]),
        ("sigmorphon2019", "x--{0}/{0}-test", "x--{0}/{0}-test.output", ["all:", "macro", "50.00"]),
        ("sigmorphon2022", "{}.gold", "{}_small.test", ["small:", "micro", "75.000"]),
    ],
)
def test_folders_are_averaged_as_the_edition_does(cli, tmp_path, rules, gold, predicted, line):
    texts = {"aa": ("a\tas\tN;PL\nb\tbs\tN;PL\nc\tcs\tN;PL\n",) * 2, "bb": ("d\tds\tN;PL\n", "d\tdx\tN;PL\n")}
    for language, pair in texts.items():
        for name, text in zip((f"gold/{gold}", f"out/{predicted}"), pair, strict=True):
            path = tmp_path / name.format(language)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    words = cli("evaluate", tmp_path / "gold", tmp_path / "out", "--rules", rules).out.splitlines()[-1].split()
    assert [*words[:2], words[-2]] == line


def one(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("rules", "gold", "predicted", "expected"),
    [
        ("conll2018", "task1/all/persian-dev", "task1/evaluation/sample-output/task1", (67.30, 0.93)),
        ("conll2018", "task1/all/persian-test", "task1/evaluation/sample-output/task1", (0.00, 11.63)),
        ("conll2017", "all/task1/persian-dev", "evaluation/sample-output/task1", (66.20, 1.03)),
    ],
)
def test_the_sample_outputs_score_as_published(mirror, rules, gold, predicted, expected):
    root = one(mirror, f"sigmorphon/{rules}/*")
    scores = evaluate(root / gold, root / predicted / "persian-medium-out", rules=rules)
    assert (scores["form_accuracy"], scores["levenshtein"]) == expected


@pytest.mark.mirror
def test_the_table_completion_sample_scores_as_published(mirror):
    root = one(mirror, "sigmorphon/conll2017/*")
    scores = evaluate(
        root / "all/task2/persian-uncovered-dev",
        root / "evaluation/sample-output/task2/persian-medium-out",
        rules="conll2017-task2",
        given=root / "all/task2/persian-covered-dev",
    )
    assert (scores["form_accuracy"], scores["levenshtein"], scores["table_accuracy"]) == (91.05, 0.25, 84.00)


@pytest.mark.mirror
def test_cluzh_scores_as_published_in_2022(mirror, cli):
    root = one(mirror, "sigmorphon/2022InflectionST/*")
    done = cli("evaluate", root / "part1", root / "predictions/cluzh/part1", "--rules", "sigmorphon2022", "--json")
    scores = json.loads(done.out)
    polish = scores["files"]["pol_small.test"]
    assert polish["form_accuracy"] == 71.800
    seen = {name: group["accuracy"] for name, group in polish["by_seen"].items()}
    assert seen == {"both": 75.000, "lemma": 90.909, "tags": 85.596, "neither": 61.287}
    averages = {size: mean["form_accuracy"] for size, mean in scores["averages"].items()}
    assert averages == {"small": 56.871, "large": 67.853}
