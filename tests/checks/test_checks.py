import json

import pytest


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    """Check files given as text, with `|` for a tab. Gives the status and each kind's places and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*texts, suffix="tsv", options=()):
        names = [f"{letter}.{suffix}" for letter in "ab"[: len(texts)]]
        for name, text in zip(names, texts, strict=True):
            (tmp_path / name).write_text(text.replace("|", "\t"), "utf-8")
        status, out, _ = cli("check", *names, "--json", *options)
        found = {}
        for finding in json.loads(out)["findings"]:
            found.setdefault(finding["kind"], []).append(f"{finding['place']} {finding['message']}")
        return status, found

    return run


def test_clean_files_pass(check):
    assert check("țară|țări|N;NOM/ACC;PL\nдом|дома|N;PL\nkedi|kedim|N;PSS(1,SG);LGSPEC1\n") == (0, {})


def test_a_cedilla_beside_a_comma_below_is_named(check):
    status, found = check("țară|țări|N;PL", "țară|ţării|N;GEN")
    assert status == 1
    assert found == {
        "look-alike": [
            "b.tsv:1 ţării has ţ (U+0163 latin small letter t with cedilla) "
            "where ț (U+021B latin small letter t with comma below) is usual"
        ]
    }


def test_an_odd_feature_gets_the_file_s_own_spelling(check):
    _, found = check("dom|domem|N;INS;SG\nkot|kotem|N;INST;SG")
    assert found == {"feature": ["a.tsv:2 'INST', in 1 row. Did you mean 'INS'?"]}


def test_a_leak_is_found_whatever_the_order_of_tags(check):
    _, found = check("ver|veo|V;PRS;1;SG", "ver|ves|V;2;SG;PRS\nver|veo|V;1;SG;PRS")
    assert found == {"leak": ["b.tsv:2 ver V;1;SG;PRS is also at a.tsv:1"]}
    assert list(check("ver|veo|V;PRS;1;SG", "ver|V;1;SG;PRS")[1]) == ["leak"]
    assert list(check("ca-sa", "sol\nca-sa", options=["--hyphenation"])[1]) == ["leak"]


@pytest.mark.parametrize(
    ("row", "kind", "words"),
    [
        ("café|cafés|PL;N", "repeat", "also at a.tsv:1"),
        ("gato|gatos |N;PL", "space", "at its edge"),
        ("gato|los  gatos|N;PL", "space", "two spaces"),
        ("gato|ga\u200btos|N;PL", "space", "zero width space"),
        ("gato|g\u0430tos|N;PL", "look-alike", "cyrillic small letter a"),
        ("te|te\u0301s|N;PL", "normalisation", "not composed"),
        ("falso|FALSE|N;PL", "converted", "boolean"),
        ("gato|gatos / gates|N;PL", "unsplit", "a row of its own"),
    ],
)
def test_one_fault_gives_one_finding(check, row, kind, words):
    status, found = check(f"café|cafés|N;PL\n{row}")
    assert (status, list(found), len(found[kind])) == (1, [kind], 1)
    assert found[kind][0].startswith("a.tsv:2") and words in found[kind][0]


def test_sheets_are_located_by_cell_and_variants_and_own_labels_are_no_faults(check):
    text = "lemma,tú,yo\ncomer,comes / comés,como\n"
    status, found = check(text, suffix="csv")
    assert (status, list(found)) == (0, ["variants", "labels"])
    assert check(text + "beber ,bebes,bebo", suffix="csv")[1]["space"] == ["a.csv:A3 'beber ' has a space at its edge"]


def test_homonyms_and_placeholders_are_listed_and_only_a_repeated_table_is_a_fault(check):
    text = "lemma,N;SG,N;PL\ntu,mtu,watu\ntu,kitu,NA\n"
    assert check(text, suffix="csv")[0] == 0
    _, found = check(text + "tu,mtu,watu\n", suffix="csv")
    assert {kind: [message.split()[0] for message in found[kind]] for kind in found} == {
        "repeat": ["a.csv:A4"],
        "placeholder": ["a.csv:C3"],
        "homonyms": ["a.csv:A3"],
    }


def test_the_features_of_universal_dependencies_are_no_faults(check):
    assert check("gato|gatos|N;PL\nluz|luces|Number=Plur") == (0, {})


def test_a_systematic_collision_names_the_merged_features(check):
    nouns = "".join(
        f"{stem}ă|{stem}a|N;PL;DEF\n{stem}ă|{stem}ele|N;PL;DEF\n{stem}ă|{stem}ă|N;SG;INDF\n"
        for stem in ("cas", "mam", "rat")
    )
    _, found = check(nouns)
    assert len(found["several-forms"]) == 3
    assert "may have been merged" in found["collision"][0]
    _, found = check(nouns + "alb|alba|ADJ;SG;DEF\nalb|albele|ADJ;PL;DEF\n")
    assert "SG and PL (number) were merged: N;SG;DEF never occurs" in found["collision"][0]
    assert list(check("casă|casa|N;PL\ncasă|case|N;PL")[1]) == ["several-forms"]


def test_the_report_counts_all_and_shows_a_few(cli):
    status, out, _ = cli("check", "-", "--show", 1, stdin="a\tas\tN;PL\n" * 4)
    assert status == 1
    assert out == (
        "Repeated rows: 3\n  standard input:2: a N;PL: as is also at standard input:1\n  and 2 more\n\n"
        "Forms: 4, lemmas: 1, slots: 1, faults: 3\n"
    )


@pytest.mark.mirror
def test_unimorph_romanian(cli, mirror):
    report = json.loads(cli("check", *mirror.glob("unimorph/ron/*/ron"), "--json").out)
    assert (report["counts"]["several-forms"], report["counts"]["repeat"]) == (8304, 4)
    collisions = [finding["message"] for finding in report["findings"] if finding["kind"] == "collision"]
    assert len(collisions) == 4
    assert all("SG and PL (number) were merged" in message for message in collisions)
