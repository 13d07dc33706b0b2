import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, hyphenated
from reinflect.evaluation.scoring import evaluate

GOLD = [
    Row("gato", "gato", "N;SG"),
    Row("gato", "gatos", "N;PL"),
    Row("luz", "luz", "N;SG"),
    Row("luz", "luces", "N;PL"),
    Row("ver", "veo", "V;PRS;1;SG"),
]
GUESSED = [*GOLD[:3], Row("luz", "luzs", "N;PL"), GOLD[4]]


def write(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def test_forms_tables_and_distance():
    scores = evaluate(GOLD, GUESSED)
    assert (scores["items"], scores["form_accuracy"], scores["levenshtein"]) == (5, 80, 0.4)
    assert (scores["tables"], scores["table_accuracy"]) == (3, pytest.approx(200 / 3))
    assert scores["by_pos"] == {"N": {"items": 4, "accuracy": 75}, "V": {"items": 1, "accuracy": 100}}
    assert scores["by_slot"]["N;PL"] == {"items": 2, "accuracy": 50}


@pytest.mark.parametrize(
    ("gold", "guess", "accuracy", "distance"),
    [
        (["să cânt"], "să cânt", 100, 0),
        (["să cânt"], "săcânt", 0, 1),
        (["țări"], "ţări", 0, 1),  # a cedilla is another letter than a comma below
        (["țări"], unicodedata.normalize("NFD", "țări"), 100, 0),
        (["comes", "comés"], "comés", 100, 0),
        (["comes", "comés"], "comescomés", 0, 5),
        (["fuera", "fuese"], "fuesa", 0, 1),
        (["gatos"], "", 0, 5),
        (["gatos"], "Gatos", 0, 1),
        (["null"], " null ", 100, 0),
    ],
)
def test_one_item(gold, guess, accuracy, distance):
    scores = evaluate([("x", form, "V;1;SG") for form in gold], [(" x", guess, "SG; V;1")])
    assert (scores["items"], scores["form_accuracy"], scores["levenshtein"]) == (1, accuracy, distance)


def test_row_order_is_free():
    assert evaluate(GOLD, GOLD[::-1])["form_accuracy"] == 100


def test_nested_features_keep_their_argument():
    scores = evaluate([("a", "b", "V;NOM(1,PL);ACC(2,SG)")], [("a", "b", "V;NOM(2,SG);ACC(1,PL)")])
    assert (scores["form_accuracy"], scores["missing"], scores["extra"]) == (0, 1, 1)


def test_a_noun_and_a_verb_of_one_lemma_are_two_tables():
    gold = [("poder", "poderes", "N;PL"), ("poder", "puedo", "V;PRS;1;SG"), ("poder", "podido", "V.PTCP;PST")]
    scores = evaluate(gold, [*gold[:2], ("poder", "podo", "V.PTCP;PST")])
    assert (scores["tables"], scores["table_accuracy"]) == (2, 50)


def test_sampled_tables_are_told_from_whole_ones():
    genders = zip("abcdee", ["FEM", "MASC"] * 3, strict=True)
    whole = [(lemma, "x", f"N;{number};{gender}") for lemma, gender in genders for number in ("SG", "PL")]
    sampled = [(lemma, "x", f"V;{person}") for lemma, person in zip("abcd", "1231", strict=True)]
    assert not evaluate(GOLD, GOLD)["sampled_tables"]
    assert not evaluate(whole, whole)["sampled_tables"]
    assert evaluate(sampled, sampled)["sampled_tables"]


def test_seen_lemmas_and_tags():
    train = [("luz", "luces", "PL;N")]
    seen = evaluate(GOLD, GUESSED, train=train)["by_seen"]
    assert {name: tuple(group.values()) for name, group in seen.items()} == {
        "both": (1, 0),
        "lemma": (1, 100),
        "tags": (1, 100),
        "neither": (2, 100),
    }


def test_given_cells_are_not_scored():
    scores = evaluate(GOLD[:4], GUESSED[:4], given=[GOLD[0], GOLD[2], Row("luz", "", "N;PL")])
    assert (scores["items"], scores["form_accuracy"], scores["extra"], scores["sampled_tables"]) == (2, 50, 0, False)


def test_the_signature_follows_gold_and_rules_alone():
    signature = evaluate(GOLD, GOLD)["signature"]
    assert signature == evaluate(GOLD, GUESSED)["signature"]
    assert signature.startswith("rules:default|gold:") and signature.endswith("|scorer:1")
    assert signature != evaluate(GUESSED, GUESSED)["signature"]
    assert signature != evaluate(GOLD, GOLD, rules="conll2018")["signature"]


def test_hyphenation():
    gold = map(hyphenated, ["a-é-re-o", "pie-le", "sol"])
    scores = evaluate(gold, map(hyphenated, ["aé-re-o", "pi-e-le", "sol"]), hyphenation=True)
    assert scores["word_accuracy"] == pytest.approx(100 / 3)
    assert scores["position_accuracy"] == 80  # 2 of 4 + 4 + 2 gaps are wrong
    assert scores["boundary_f1"] == 75  # 3 shared, of 4 in the gold and 4 guessed


@pytest.mark.parametrize("guesses", [[Row("casa", "co-sa", "")], [hyphenated("o-tra")]])
def test_a_changed_or_missing_word_gets_no_position_right(guesses):
    scores = evaluate([hyphenated("ca-sa")], guesses, hyphenation=True)
    assert (scores["word_accuracy"], scores["position_accuracy"], scores["boundary_f1"]) == (0, 0, 0)


def test_missing_extra_and_repeated_rows_are_counted_with_examples(cli, tmp_path):
    rows = [*GOLD[1:], Row("sol", "soles", "N;PL"), Row("luz", "luzes", "N;PL")]
    done = cli("evaluate", write(tmp_path / "gold", GOLD), write(tmp_path / "out", rows), "--json")
    scores = json.loads(done.out)
    assert (done.status, scores["form_accuracy"]) == (0, 80)
    assert (scores["missing"], scores["extra"], scores["repeated"]) == (1, 1, 1)
    assert "1 row missing, counted as wrong: gato N;SG" in done.err
    assert "1 row extra, ignored: sol N;PL" in done.err
    assert "1 row repeated: luz N;PL" in done.err


def test_one_answer_for_each_gold_variant_is_no_repeat():
    gold = [("ser", "fuera", "V"), ("ser", "fuese", "V")]
    assert evaluate(gold, [gold[1], gold[1]])["repeated"] == 0


def test_files_may_differ_in_layout(cli, tmp_path):
    gold = write(tmp_path / "gold", [("kedi", "N;DAT(PL;PSS(1,SG))", "kedilerime")])
    done = cli("evaluate", gold, "-", stdin="\ufeffkedi\tkedilerime\tN;DAT(PL;PSS(1,SG))\r\n")
    assert done.out.startswith("Form accuracy   100.00  1 of 1\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["covered", "gold"], "covered holds no answers"),
        (["gold", "absent"], "absent: No such file"),
        (["gold", "gold", "--rules", "conl2018"], "Did you mean 'conll2018'"),
        (["gold", "gold", "--rules", "conll2017-task2"], "--given"),
        (["gold", "gold", "--hyphenation", "--rules", "conll2018"], "are for inflection"),
        (["gold", "gold", "--given", "gold"], "nothing is left to score"),
        (["-", "-"], "Only one of the files"),
        ([".", "."], "two folders with --rules"),
    ],
)
def test_bad_input(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "gold", GOLD)
    write(tmp_path / "covered", [(row.lemma, row.tags) for row in GOLD])
    done = cli("evaluate", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_scoring_imports_no_jax(tmp_path):
    code = "import sys, reinflect; reinflect.evaluate(sys.argv[1], sys.argv[1]); print('jax' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, write(tmp_path / "gold", GOLD)], text=True) == "False\n"


words = st.text("ab -é", max_size=3)
rows = st.lists(st.tuples(words, words, st.sampled_from(["N;SG", "SG;N", "V;NOM(1", ""])), max_size=6)


@given(rows, rows, st.sampled_from([None, "sigmorphon2016", "conll2018", "sigmorphon2022", "sigmorphon2023"]))
def test_any_rows_give_scores_or_a_message(gold, predicted, rules):
    try:
        scores = evaluate(gold, predicted, rules=rules, train=predicted)
    except ReinflectError:
        return
    assert 0 <= scores["correct"] <= scores["items"] - scores["missing"] <= len(gold)
    assert sum(group["items"] for group in scores["by_seen"].values()) == scores["items"]
    if predicted:
        assert sum(scores["by_error"].values()) == scores["items"] - scores["correct"]
    assert (scores["table_accuracy"] == 100) == (scores["form_accuracy"] == 100)
    json.dumps(scores, allow_nan=False)


def test_data_frames_stand_for_rows():
    pandas = pytest.importorskip("pandas")
    gold, guessed = pandas.DataFrame(GOLD), pandas.DataFrame(GUESSED)[["tags", "lemma", "form"]]
    assert evaluate(gold, guessed, train=gold, given=gold[:1]) == evaluate(GOLD, GUESSED, train=GOLD, given=GOLD[:1])


def test_counts_weigh_items_and_add_up_over_variants():
    gold = [*GOLD, Row("luz", "lúces", "N;PL")]
    scores = evaluate(gold, GUESSED, counts={GOLD[0]: 90, GOLD[3]: 6, gold[5]: 4})
    assert (scores["form_accuracy"], scores["token_accuracy"], scores["tokens"]) == (80, 90, 100)
    assert "token_accuracy" not in evaluate(GOLD, GUESSED, counts={Row("sol", "soles", "N;PL"): 5})


@pytest.mark.parametrize(
    ("rules", "items"), [(None, 4), ("sigmorphon2020", 5), ("sigmorphon2020-lines", 5), ("sigmorphon2022", 5)]
)
def test_a_gold_row_without_a_form_counts_only_where_the_script_counts_it(rules, items):
    scores = evaluate([GOLD[0]._replace(form=""), *GOLD[1:]], GOLD, rules=rules)
    assert (scores["items"], scores["correct"], scores["extra"]) == (items, 4, 0)


def test_a_gold_row_that_the_covered_file_does_not_ask_for_is_missing():
    scores = evaluate([GOLD[0]._replace(lemma="cat"), *GOLD[1:]], GOLD, rules="sigmorphon2021")
    assert (scores["form_accuracy"], scores["missing"], scores["extra"]) == (80, 1, 1)


VERBS = [
    (stem + vowel + "r", stem + ending, tags)
    for stem, vowel in (("cant", "a"), ("salt", "a"), ("com", "e"), ("beb", "e"))
    for ending, tags in (("o", "V;1;SG"), (vowel + "s", "V;2;SG"), (vowel + "mos", "V;1;PL"))
]


@pytest.mark.parametrize("direction", [1, -1], ids=["suffixes", "prefixes"])
@pytest.mark.parametrize(
    ("lemma", "gold", "guess", "kind"),
    [
        ("enviar", "envías", "envias", "diacritics"),
        ("temer", "temes", "temer", "unchanged_lemma"),
        ("temer", "temes", "tememos", "other_slot"),
        ("temer", "temes", "temas", "other_class"),
        ("regar", "riegas", "regas", "stem"),
        ("pagar", "pagas", "piagas", "stem"),
        ("temer", "temes", "temxx", "other"),
        ("temer", "temes", "", "other"),
    ],
)
def test_errors_by_kind(direction, lemma, gold, guess, kind):
    def turned(rows):
        return [(lemma[::direction], form[::direction], tags) for lemma, form, tags in rows]

    scores = evaluate(turned([(lemma, gold, "V;2;SG")]), turned([(lemma, guess, "V;2;SG")]), train=turned(VERBS))
    assert {name: count for name, count in scores["by_error"].items() if count} == {kind: 1}


def test_an_irregular_form_of_another_slot_is_known_from_the_gold():
    gold = [("ser", "soy", "V;1;SG"), ("ser", "eres", "V;2;SG")]
    assert evaluate(gold, [gold[0], ("ser", "soy", "V;2;SG")], train=VERBS)["by_error"]["other_slot"] == 1


def test_a_gold_files_counts_give_accuracy_by_token(cli, tmp_path):
    counted = [(*row, count) for row, count in zip(GOLD, ["50", "20", "10", "5", "15"], strict=True)]
    gold = write(tmp_path / "gold", [("lemma", "form", "tags", "count"), *counted])
    printed = cli("evaluate", gold, write(tmp_path / "out", GUESSED), "--train", gold).out
    assert "Token accuracy  95.00  items weighted by their counts, 100 in all" in printed
    assert "Kind of error" in printed
