import pytest
from hypothesis import given
from hypothesis import strategies as st
from ready_models import romanian_nouns, romanian_syllables, romanian_verbs, spanish_nouns, spanish_syllables
from ready_models.frequencies import count
from ready_models.lexicon import Entry, Lexicon
from ready_models.sampling import inflection_rows
from ready_models.spanish_verbs import conjugate, fitting_change

from reinflect.api.profile import Profile

FIRST = "V;IND;PRS;1;SG"


@pytest.mark.parametrize(
    ("lemma", "slot", "form"),
    [
        ("averiguar", "V;IND;PST;1;SG;PFV", "averigüé"),
        ("avergonzar", "V;SBJV;PRS;3;SG", "avergüence"),
        ("oler", FIRST, "huelo"),
        ("errar", FIRST, "yerro"),
        ("cocer", FIRST, "cuezo"),
        ("seguir", "V;SBJV;PRS;1;PL", "sigamos"),
        ("argüir", FIRST, "arguyo"),
        ("reñir", "V.CVB;PRS", "riñendo"),
        ("reír", "V;IND;PST;3;SG;PFV", "rio"),
        ("sonreír", "V;IND;PST;3;SG;PFV", "sonrió"),
        ("leer", "V;SBJV;PST;1;PL", "leyésemos"),
        ("prohibir", FIRST, "prohíbo"),
        ("satisfacer", "V;IND;PST;3;SG;PFV", "satisfizo"),
        ("corromper", "V.PTCP;PST;FEM;PL", "corrompidas"),
    ],
)
def test_spanish_verb_rules(lemma, slot, form):
    assert conjugate(lemma)[slot] == [form]


def test_attested_forms_choose_the_stem_change_or_leave_it_open():
    assert fitting_change("trementar", {FIRST: {"tremiento"}}) == "ie"
    assert fitting_change("trementar", {FIRST: {"tremento"}}) == ""
    assert fitting_change("trementar", {"V.CVB;PRS": {"trementando"}}) is None


@pytest.mark.parametrize(
    "pair", ["joven jóvenes", "autobús autobuses", "raíz raíces", "lunes lunes", "robot robots", "rubí rubíes"]
)
def test_spanish_plural_rules(pair):
    singular, plural = pair.split()
    assert spanish_nouns.noun(singular)["N;PL"][0] == plural


def test_romanian_endings_come_from_the_rules_and_not_the_lexicon():
    listed = {"0s3000iz": ["lucrează"], "0s1000iz": ["lucrz"], "0p1000iz": ["lucrm"]}
    table = romanian_verbs.conjugate("lucra", listed, {})
    assert [table[slot] for slot in (FIRST, "V;IND;PRS;1;PL", "V;POS;IMP;2;SG")] == [
        ["lucrez"],
        ["lucrăm"],
        ["lucrează"],
    ]


def test_romanian_adjective_articles():
    table = romanian_nouns.adjective("greu", "grea", "grei", "grele")
    definite = [forms[0] for slot, forms in table.items() if slot.endswith(";DEF")]
    assert definite == ["greul", "greului", "greaua", "grelei", "greii", "greilor", "grelele", "grelelor"]


def test_a_romanian_verb_table_settles_its_final_i():
    assert romanian_syllables.syllables("dormi") == ["dormi"]
    assert romanian_syllables.syllables("dormi", stem=4) == ["dor", "mi"]


@given(st.text("aăâeiîouáíübcghlrstqy", min_size=1, max_size=14))
def test_syllables_are_never_empty_and_join_to_the_word(word):
    for parts in (spanish_syllables.syllables(word), romanian_syllables.syllables(word)):
        assert all(parts)
        assert "".join(parts) == word


def toy_lexicon(entries, counts):
    profile = Profile(grammar={"derived": {}})
    lists = {"held_out": [], "added": [], "words": [], "written": [], "usual": {}}
    return Lexicon(trained=entries, counts=counts, hyphenate=str, profile=profile, **lists)


def test_an_ambiguous_form_goes_to_the_word_whose_other_forms_are_common():
    def noun(lemma, plural):
        return Entry(lemma, "N", {"N;SG": [lemma], "N;PL": [plural]})

    entries = [noun("rare", "both"), noun("usual", "both"), noun("other", "others")]
    counts = {"rare": 10, "usual": 990, "both": 500, "other": 600, "others": 300}
    words = {word.lemma: word for word in count(toy_lexicon(entries, counts), entries).paradigms}
    assert words["usual"].frequency == pytest.approx(1485, rel=0.01)
    assert words["rare"].frequency == pytest.approx(15, rel=0.05)


@pytest.mark.parametrize(
    ("lemma", "genders"),
    [
        ("mano", ["FEM"]),
        ("problema", ["MASC"]),
        ("artista", ["MASC", "FEM"]),
        ("radio", ["FEM", "MASC"]),
        ("troje", [""]),
    ],
)
def test_spanish_genders_are_left_open_where_neither_a_label_nor_the_ending_tells(lemma, genders):
    assert spanish_nouns.genders(lemma, is_checked=False) == genders


def test_the_sample_favours_endings_that_do_not_settle_the_form():
    plain = [Entry(f"{number}ata", "N", {"N;PL": [f"{number}atas"]}) for number in range(200)]
    mixed = [Entry(f"{number}tor", "N", {"N;PL": [f"{number}tor{'ie'[number % 2]}"]}) for number in range(200)]
    lexicon = toy_lexicon(plain + mixed, {})
    rows = inflection_rows(lexicon, {"N": 1000})
    assert 0.8 < sum(row.lemma.endswith("tor") for row in rows) / len(rows) < 0.97
