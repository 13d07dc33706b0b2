import pytest
from ready_models.references import phrases

from reinflect import ReinflectError


def forms(model, lemma, tags):
    """Of the slots that have these features, and none of those that mark a further kind of slot."""
    further = {"PRF", "VOC"} - set(tags.split(";"))
    table = model.table(lemma, tags)
    return ", ".join(answer.form for slot, answer in table.items() if further.isdisjoint(slot.split(";")))


def rows(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("lemma", "tags", "expected"),
    [
        ("a fi", "V;IND;PRS", "sunt, ești, este, suntem, sunteți, sunt"),
        ("fi", "V;SBJV", "să fiu, să fii, să fie, să fim, să fiți, să fie"),
        ("fi", "V;IMP", "fii, fiți, nu fi, nu fiți"),
        ("a avea", "V;IND;PRS", "am, ai, are, avem, aveți, au"),
        ("avea", "V;SBJV;3", "să aibă, să aibă"),
        ("avea", "V;PST;PRF;SG", "avusesem, avuseseși, avusese"),
        ("a purta", "V;IND;PRS", "port, porți, poartă, purtăm, purtați, poartă"),
        ("purta", "V;NFIN", "a purta"),
        ("simți", "V;IND;PRS", "simt, simți, simte, simțim, simțiți, simt"),
        ("desface", "V;IMP", "desfă, desfaceți, nu desface, nu desfaceți"),
        ("reveni", "V;POS;IMP", "revino, reveniți"),
        ("prelua", "V;IND;PRS", "preiau, preiei, preia, preluăm, preluați, preiau"),
        ("da", "V;IPFV", "dădeam, dădeai, dădea, dădeam, dădeați, dădeau"),
        ("întoarce", "V;PFV", "întorsei, întorseși, întoarse, întoarserăm, întoarserăți, întoarseră"),
        ("mânca", "V;IND;PRS;SG", "mănânc, mănânci, mănâncă"),
        ("coborî", "V.PTCP", "coborât, coborât, coborâtă, coborâți, coborâte"),
        ("vedea", "V.CVB", "văzând"),
        ("fată", "N", "fată, fete, fata, fetei, fete, fete, fetele, fetelor"),
        ("om", "N", "om, om, omul, omului, oameni, oameni, oamenii, oamenilor"),
        ("copil", "N;PL", "copii, copii, copiii, copiilor"),
        ("zi", "N;DEF", "ziua, zilei, zilele, zilelor"),
        ("cap", "N;NOM;PL;INDF", "capete"),
        ("cap", "N;MASC;NOM;PL;INDF", "capi"),
        ("frumos", "ADJ;FEM;SG", "frumoasă, frumoase, frumoasa, frumoasei"),
        ("roșu", "ADJ;NOM;INDF", "roșu, roșie, roșu, roșii, roșii, roșii"),
        ("element", "N;NOM;PL", "elemente, elementele"),
        (
            "a se spăla",
            "V;IND;PRS;PRF",
            "m-am spălat, te-ai spălat, s-a spălat, ne-am spălat, v-ați spălat, s-au spălat",
        ),
        ("a se spăla", "V;IMP", "spală-te, spălați-vă, nu te spăla, nu vă spălați"),
        ("a-și aminti", "V;SBJV;SG", "să-mi amintesc, să-ți amintești, să-și amintească"),
        ("a-și aminti", "V;COND;PL", "ne-am aminti, v-ați aminti, și-ar aminti"),
        ("ploua", "V;IND;FUT", ", , va ploua, , , vor ploua"),
        ("mare", "ADJ;MASC;DEF", "marele, marelui, marii, marilor"),
    ],
)
def test_forms(romanian, lemma, tags, expected):
    assert forms(romanian, lemma, tags) == expected


def test_one_case_of_a_merged_pair_finds_the_form(romanian):
    answer = romanian.inflect("fată", "N;DAT;SG;DEF")
    assert (answer.form, answer.tags) == ("fetei", "N;GEN/DAT;SG;DEF")


def test_a_bundle_without_its_case_is_refused_with_the_real_ones(romanian):
    with pytest.raises(ReinflectError, match="N;GEN/DAT;SG;DEF"):
        romanian.inflect("fată", "N;SG;DEF")


def test_cedillas_give_the_comma_below_answer(romanian):
    assert romanian.inflect("Ţară", "N;NOM/ACC;PL;INDF").form == "Țări"


def test_a_form_that_does_not_exist_is_not_made_up(romanian):
    with pytest.raises(ReinflectError, match="has no form"):
        romanian.inflect("ploua", "V;IND;PRS;1;SG")


def test_hints_steer_words_that_no_source_holds(romanian):
    plurals = [romanian.inflect("brelantor", f"N;NOM/ACC;PL;INDF;{gender}").form for gender in ("MASC", "NEUT")]
    assert plurals == ["brelantori", "brelantoare"]
    known = [{"V;IND;PRS;1;SG": form} for form in ("trelunc", "trelunchez")]
    third = [romanian.inflect("trelunca", "V;IND;PRS;3;SG", given=given).form for given in known]
    assert third == ["treluncă", "trelunchează"]


def test_analysis(romanian):
    assert romanian.analyze("fetei")[0][:2] == ("fată", "N;GEN/DAT;SG;DEF")
    assert romanian.analyze("suntem")[0][:2] == ("fi", "V;IND;PRS;1;PL")


def test_syllables(romanian):
    words = ["să fa-cem", "ști-in-ță", "şti-in-ţă", "pia-tră", "fa-mi-li-a", "lupi", "ci-ti", "co-pi-ii", "sculp-tor"]
    words += ["boi-co-tu-lui", "bol-nă-vi-cioa-să", "trans-gre-sa", "pi-e-ta-te"]
    assert ["-".join(parts) for parts in romanian.hyphenate_many(word.replace("-", "") for word in words)] == words


def test_further_slots_of_one_lemma_rank_in_table_order_and_count_for_less(romanian):
    first, second = romanian.analyze("să poarte")[:2]
    assert [first[:2], second[:2]] == [("purta", "V;SBJV;PRS;3;SG"), ("purta", "V;SBJV;PRS;3;PL")]
    assert second.confidence == pytest.approx(first.confidence / 4, rel=0.2)


CELLS = """
text | N;NOM/ACC;PL;INDF | texte
poet | N;NOM/ACC;PL;INDF | poeți
grijă | N;NOM/ACC;PL;INDF | griji
plan | N;NOM/ACC;PL;INDF | planuri
timp | N;NOM/ACC;PL;INDF | timpuri
oglindă | N;GEN/DAT;SG;DEF | oglinzii
fluture | N;NOM/ACC;SG;DEF | fluturele
triunghi | N;NOM/ACC;SG;DEF | triunghiul
fost | ADJ;NOM/ACC;FEM;SG;INDF | fostă
superior | ADJ;NOM/ACC;FEM;SG;INDF | superioară
roz | ADJ;NOM/ACC;FEM;PL;INDF | roz
mov | ADJ;NOM/ACC;FEM;SG;INDF | mov
îngropat | ADJ;NOM/ACC;MASC;PL;INDF | îngropați
purta | V;IND;PRS;PRF;1;SG | am purtat
purta | V;IND;PST;PRF;1;SG | purtasem
a purta | V;IND;FUT;1;SG | voi purta
purta | V;COND;1;SG | aș purta
purta | V;IND;FUT;PRF;1;SG | voi fi purtat
purta | V;COND;PRF;1;SG | aș fi purtat
purta | V;SBJV;PRS;PRF;1;SG | să fi purtat
scoate | V.PTCP;PST;FEM;SG | scoasă
alege | V.PTCP;PST;FEM;SG | aleasă
a se spăla | V;IND;PRS;1;SG | mă spăl
a se spăla | V.CVB;PRS | spălându-se
a se plânge | V;POS;IMP;2;SG | plânge-te
om | N;VOC;SG | omule
băiat | N;VOC;SG | băiete
fată | N;VOC;SG | fato
frate | N;VOC;PL | fraților
elev | N;NOM/ACC;FEM;SG;INDF | elevă
elev | N;NOM/ACC;FEM;PL;DEF | elevele
profesor | N;GEN/DAT;FEM;SG;DEF | profesoarei
România | N;GEN/DAT;SG;DEF | României
Cluj | N;GEN/DAT;SG;DEF | Clujului
Marea Neagră | N;GEN/DAT;SG;DEF | Mării Negre
ADN | N;GEN/DAT;SG;DEF | ADN-ului
cooptabilizare | N;NOM/ACC;SG;DEF | cooptabilizarea
firmware | N;NOM/ACC;SG;DEF | firmware-ul
avea | AUX;3;PL | au
SUA | N;GEN/DAT;SG;DEF | SUA
ciocan | N;NOM/ACC;PL;INDF | ciocane
luni | N;NOM/ACC;SG;DEF | lunea
a își imagina | V;IND;PRS;1;SG | îmi imaginez
"""
READINGS = """
erau | fi | V;IND;PST;3;PL;IPFV
cartile | carte | N;NOM/ACC;PL;DEF
dându-i | da | V.CVB;PRS
spală-te | spăla | V;POS;IMP;2;SG
omule | om | N;VOC;SG
neavând | avea | V.CVB;PRS
cuvînt | cuvânt | N;NOM/ACC;SG;INDF
site | site | N;NOM/ACC;SG;INDF
m-am spălat | se spăla | V;IND;PRS;PRF;1;SG
voi purta | purta | V;IND;FUT;1;SG
CD-ul | CD | N;NOM/ACC;SG;DEF
fetei frumoase | fată frumoasă | N;GEN/DAT;SG;DEF
redactorului-șef | redactor-șef | N;GEN/DAT;SG;DEF
"""


@pytest.mark.parametrize(("lemma", "tags", "form"), rows(CELLS))
def test_cells(romanian, lemma, tags, form):
    assert romanian.inflect(lemma, tags).form == form


@pytest.mark.parametrize(("form", "lemma", "tags"), rows(READINGS))
def test_first_readings(romanian, form, lemma, tags):
    assert romanian.analyze(form)[0][:2] == (lemma, tags)


def test_the_development_phrases(romanian):
    items = [row for _, row in phrases("ron", "dev")]
    answers = romanian.inflect_many(items)
    assert [row.lemma for row, own in zip(items, answers, strict=True) if own.form not in row.form.split("/")] == []
