import pytest
from ready_models.lexicon import labels
from ready_models.spanish_verbs import conjugate

from reinflect import ReinflectError


def forms(model, lemma, tags):
    return ", ".join(answer.form for answer in model.table(lemma, tags).values())


@pytest.mark.parametrize(
    ("lemma", "tags", "expected"),
    [
        ("regar", "V;IND;PRS", "riego, riegas, riega, regamos, regáis, riegan"),
        ("ser", "V;IND;PRS", "soy, eres, es, somos, sois, son"),
        ("ser", "V;IPFV", "era, eras, era, éramos, erais, eran"),
        ("ir", "V;PFV", "fui, fuiste, fue, fuimos, fuisteis, fueron"),
        ("ir", "V;POS;IMP", "ve, vaya, vamos, id, vayan"),
        ("ir", "V;NEG;IMP", "no vayas, no vaya, no vayamos, no vayáis, no vayan"),
        ("estar", "V;SBJV;PRS", "esté, estés, esté, estemos, estéis, estén"),
        ("haber", "V;IND;PRS", "he, has, ha, hemos, habéis, han"),
        ("haber", "V;COND", "habría, habrías, habría, habríamos, habríais, habrían"),
        ("deshacer", "V;PFV", "deshice, deshiciste, deshizo, deshicimos, deshicisteis, deshicieron"),
        ("mantener", "V;POS;IMP", "mantén, mantenga, mantengamos, mantened, mantengan"),
        ("prever", "V;IND;PRS", "preveo, prevés, prevé, prevemos, prevéis, prevén"),
        ("bendecir", "V;IND;FUT;SG", "bendeciré, bendecirás, bendecirá"),
        ("traducir", "V;SBJV;FUT;PL", "tradujéremos, tradujereis, tradujeren"),
        ("devolver", "V.PTCP", "devuelto, devuelta, devueltos, devueltas"),
        ("dormir", "V.CVB", "durmiendo"),
        ("lápiz", "N", "lápiz, lápices"),
        ("examen", "N", "examen, exámenes"),
        ("régimen", "N", "régimen, regímenes"),
        ("crisis", "N", "crisis, crisis"),
        ("país", "N;MASC", "país, países"),
        ("francés", "ADJ", "francés, francesa, franceses, francesas"),
        ("español", "ADJ", "español, española, españoles, españolas"),
        ("mejor", "ADJ", "mejor, mejor, mejores, mejores"),
    ],
)
def test_forms(spanish, lemma, tags, expected):
    assert forms(spanish, lemma, tags) == expected


def test_the_network_inflects_words_that_no_source_holds(spanish):
    pairs = [("guglizar", "V;IND;PST;1;SG;PFV"), ("reentretener", "V;IND;FUT;3;PL"), ("tuiterización", "N;PL")]
    answers = spanish.inflect_many(pairs)
    assert [answer.form for answer in answers] == ["guglicé", "reentretendrán", "tuiterizaciones"]
    assert {answer.source for answer in answers} == {"network"}


def test_every_common_verb_has_its_whole_table_right(spanish):
    tables = {lemma: conjugate(lemma) for lemma in labels("spa-verbs")["common"].split()}
    expected = {(lemma, slot): cell[0] for lemma, table in tables.items() for slot, cell in table.items()}
    assert {(answer.lemma, answer.tags): answer.form for answer in spanish.inflect_many(expected)} == expected


@pytest.mark.parametrize(
    ("lemma", "tags", "form", "variants"),
    [
        ("regar", "V;SBJV;PST;1;SG", "regase", ("regara",)),
        ("regar", "V;SBJV;PST;1;SG;LGSPEC1", "regara", ("regase",)),
        ("imprimir", "V.PTCP;PST;MASC;SG", "impreso", ("imprimido",)),
        ("haber", "V;IND;PRS;3;SG", "ha", ("hay",)),
    ],
)
def test_variants(spanish, lemma, tags, form, variants):
    answer = spanish.inflect(lemma, tags)
    assert (answer.form, answer.variants) == (form, variants)


def test_an_override_wins_over_an_exception(spanish):
    own = type(spanish)(spanish.system, overrides=[("imprimir", "imprimido", "V.PTCP;PST;MASC;SG")])
    assert spanish.inflect("imprimir", "V.PTCP;PST;MASC;SG").source == "exception"
    answer = own.inflect("imprimir", "V.PTCP;PST;MASC;SG")
    assert (answer.form, answer.source) == ("imprimido", "override")


def test_a_reflexive_lemma_is_refused_with_the_one_to_use(spanish):
    with pytest.raises(ReinflectError, match="'lavar'"):
        spanish.inflect("lavarse", "V;IND;PRS;1;SG")


@pytest.mark.parametrize(("lemma", "part"), [("regar", "V"), ("lugar", "N"), ("mujer", "N"), ("hermoso", "ADJ")])
def test_table_infers_the_part_of_speech(spanish, lemma, part):
    assert next(iter(spanish.table(lemma))).partition(";")[0] == part


def test_analysis(spanish):
    assert spanish.analyze("riegues")[0][:2] == ("regar", "V;SBJV;PRS;2;SG")
    assert {analysis.lemma for analysis in spanish.analyze("fueron")[:2]} == {"ser", "ir"}


def test_syllables_are_not_line_breaks(spanish):
    words = ["o-í-a", "a-é-re-o", "cons-truir", "a-ve-ri-güéis", "bú-ho", "pe-rro", "U-ru-guay", "te-le-ob-je-ti-vo"]
    assert ["-".join(parts) for parts in spanish.hyphenate_many(word.replace("-", "") for word in words)] == words
    assert spanish.hyphenate("aéreo", margins=(2, 2)) == ["aé", "reo"]
