"""What a sheet knows beside lemmas and forms, in made-up languages whose right forms are certain."""

import re
from pathlib import Path

import pytest

from reinflect.completion.tables import read_tables
from reinflect.formats.reading import read_sheet

ENDINGS = {"A": ["a", "ak", "am"], "B": ["i", "it", "is"], "C": ["u", "un", "ul"]}


def with_classes(stems):
    rows = [[stem, name, *(stem + end for end in ENDINGS[name])] for stem, name in zip(stems, "ABC" * 20, strict=False)]
    return [["lemma", "class", "pl", "gen", "dat"], *rows]


def blanked(rows, first, columns):
    """With some columns empty from the row `first` on."""
    return rows[:first] + [["" if at in columns else text for at, text in enumerate(row)] for row in rows[first:]]


def stated(report):
    return float(re.search(r"Expect (\S+)%", report)[1])


@pytest.mark.slow
def test_the_network_follows_a_class_column(fill, stems, monkeypatch):
    monkeypatch.setattr("reinflect.cli.commands.complete.DEFAULT_SYSTEM", "transducer")
    rows = with_classes(stems)
    filled, report = fill(blanked(rows, 46, [2, 3, 4]), "--effort", "quick")
    assert filled == rows and stated(report) > 90


def test_a_class_column_decides_the_forms(fill, stems):
    rows = with_classes(stems)
    assert fill(blanked(rows, 46, [2, 3, 4]))[0] == rows


def test_a_blank_class_is_guessed_from_the_forms(fill, stems):
    rows = with_classes(stems)
    assert fill(blanked(rows, 46, [1, 3, 4]))[0] == rows
    assert re.search(
        rf"{rows[-1][0]},class,{rows[-1][1]},.*like \w+ → {rows[-1][1]}", Path("filled.guesses.csv").read_text()
    )


def test_a_word_without_class_or_form_is_unsure_and_asked_about(fill, stems):
    report = fill(blanked(with_classes(stems), 60, [1, 2, 3, 4]))[1]
    assert stated(report) < 75
    assert f" {stems[-1]}, " in report.partition("speaker:\n")[2].splitlines()[0]


def test_a_stem_column_is_evidence_and_its_blanks_are_guessed(fill, stems):
    """The stem ends in a letter that the lemma does not show."""
    rows = [["lemma", "stem", "gen", "dat"]]
    rows += [
        [f"{word}s", word + end, f"{word}{end}is", f"{word}{end}i"]
        for word, end in zip(stems, "dtnr" * 15, strict=False)
    ]
    assert fill(blanked(rows, 46, [2, 3]))[0] == rows
    assert fill(blanked(rows, 46, [1, 3]))[0] == rows


@pytest.mark.parametrize("column", ["class", "gloss"])
def test_homonyms_are_separate_tables(fill, stems, column):
    rows = [["lemma", column, "sg", "pl"]]
    rows += [[stem, "person", f"m{stem}", f"wa{stem}"] for stem in [*stems[:6], "tu"]]
    rows += [[stem, "thing", f"ki{stem}", f"vi{stem}"] for stem in [*stems[6:12], "tu"]]
    assert fill(blanked(rows, 14, [3]))[0] == rows


def test_a_row_for_each_tense_keeps_the_tenses_apart(fill, stems):
    rows = [["lemma", "tense", "1sg", "2sg"]]
    for stem in stems[:6]:
        rows += [[stem, tense, f"ni{mark}{stem}", f"u{mark}{stem}"] for tense, mark in (("PRS", "na"), ("PST", "li"))]
    assert fill(blanked(rows, 12, [3]))[0] == rows


@pytest.mark.parametrize("heading", ["gloss", "lemma"])
def test_without_a_citation_form_each_form_comes_from_the_others(fill, stems, heading):
    rows = [[heading, "1sg", "2sg", "3sg"]]
    rows += [[f"w{number}", f"{stem}o", f"{stem}s", f"{stem}t"] for number, stem in enumerate(stems[:15])]
    sparse = [
        rows[0],
        *([text if at != 1 + number % 3 else "" for at, text in enumerate(row)] for number, row in enumerate(rows[1:])),
    ]
    options = ["--lemma-column", "none" if heading == "gloss" else "lemma"]
    filled, report = fill([*sparse, ["w99", "", "", ""]], *options)
    assert filled == [*rows, ["w99", "", "", ""]]
    assert "3 blanks stay empty, for want of a word" in report


def test_a_gloss_after_the_lemma_is_no_part_of_the_word(fill, stems):
    rows = [
        ["lemma", "pl"],
        *([f"{stem} ({gloss})", f"{stem}s"] for stem, gloss in zip(stems[:9], stems[9:18], strict=True)),
    ]
    assert fill(blanked(rows, 8, [1]))[0] == rows


@pytest.mark.parametrize(
    ("labels", "slots"),
    [
        ("pres 1sg,PST.1SG,V;V.PTCP", ["pres;1sg", "PST;1SG", "V;V.PTCP"]),
        ("1 on 2,2 on 1,3 on 1", ["1 on 2", "2 on 1", "3 on 1"]),
    ],
)
def test_the_words_of_a_label_are_features_if_they_tell_the_slots_apart(tmp_path, labels, slots):
    (tmp_path / "in.csv").write_text(f"lemma,{labels}\npika,pikas,pikat,pikan\n")
    [table], _ = read_tables(read_sheet(tmp_path / "in.csv"), parted=True)
    assert list(table.given)[1:] == slots


def test_texts_decide_a_close_call_and_the_rest_of_its_table(fill, stems):
    """Nothing in a lemma shows its class. The texts hold one form of each table."""
    rows = [[row[0], *row[2:]] for row in with_classes(stems)]
    Path("story.txt").write_text(" ".join(f"{row[2].capitalize()}, said she." for row in rows[1:]))
    assert fill(blanked(rows, 52, [1, 2, 3]))[0] != rows
    filled, report = fill(blanked(rows, 52, [1, 2, 3]), "--words", "story.txt")
    assert [row[2] for row in filled] == [row[2] for row in rows]
    assert "Guesses found in story.txt: 9" in report
    assert Path("filled.guesses.csv").read_text().count("found in your texts") == 9
