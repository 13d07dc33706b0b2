import pytest

from reinflect import ReinflectError


def forms(model, lemma, tags):
    return ", ".join(answer.form for answer in model.table(lemma, tags).values())


@pytest.mark.parametrize(
    ("lemma", "tags", "expected"),
    [
        ("a fi", "V;IND;PRS", "sunt, ești, este, suntem, sunteți, sunt"),
        ("fi", "V;SBJV", "să fiu, să fii, să fie, să fim, să fiți, să fie"),
        ("fi", "V;IMP", "fii, fiți, nu fi, nu fiți"),
        ("a avea", "V;IND;PRS", "am, ai, are, avem, aveți, au"),
        ("avea", "V;SBJV;3", "să aibă, să aibă"),
        ("avea", "V;PRF;SG", "avusesem, avuseseși, avusese"),
        ("a purta", "V;IND;PRS", "port, porți, poartă, purtăm, purtați, poartă"),
        ("purta", "V;NFIN", "a purta"),
        ("simți", "V;IND;PRS", "simt, simți, simte, simțim, simțiți, simt"),
        ("desface", "V;IMP", "desfă, desfaceți, nu desface, nu desfaceți"),
        ("reveni", "V;POS;IMP", "revino, reveniți"),
        ("prelua", "V;IND;PRS", "preiau, preiei, preia, preluăm, preluați, preiau"),
        ("da", "V;IPFV", "dădeam, dădeai, dădea, dădeam, dădeați, dădeau"),
        ("întoarce", "V;PFV", "întorsei, întorseși, întoarse, întoarserăm, întoarserăți, întoarseră"),
        ("mânca", "V;IND;PRS;SG", "mănânc, mănânci, mănâncă"),
        ("coborî", "V.PTCP", "coborât"),
        ("vedea", "V.CVB", "văzând"),
        ("fată", "N", "fată, fete, fata, fetei, fete, fete, fetele, fetelor"),
        ("om", "N", "om, om, omul, omului, oameni, oameni, oamenii, oamenilor"),
        ("copil", "N;PL", "copii, copii, copiii, copiilor"),
        ("zi", "N;DEF", "ziua, zilei, zilele, zilelor"),
        ("cap", "N;NOM;PL;INDF", "capete"),
        ("cap", "N;MASC;NOM;PL;INDF", "capi"),
        ("frumos", "ADJ;FEM;SG", "frumoasă, frumoase, frumoasa, frumoasei"),
        ("roșu", "ADJ;NOM;INDF", "roșu, roșie, roșu, roșii, roșii, roșii"),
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
    assert ["-".join(parts) for parts in romanian.hyphenate_many(word.replace("-", "") for word in words)] == words


def test_further_slots_of_one_lemma_rank_in_table_order_and_count_for_less(romanian):
    first, second = romanian.analyze("poarte")[:2]
    assert [first[:2], second[:2]] == [("purta", "V;SBJV;PRS;3;SG"), ("purta", "V;SBJV;PRS;3;PL")]
    assert second.confidence == pytest.approx(first.confidence / 4)
